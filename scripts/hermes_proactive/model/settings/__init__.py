"""The model behind `config.json`."""

from hermes_proactive.model.settings.model import Settings

__all__ = ["Settings"]
