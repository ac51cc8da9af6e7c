"""The phrases and prompts that the owner keeps in their profile to replace the shipped ones."""

import configparser
from pathlib import Path

from hermes_proactive.model.log import log
from hermes_proactive.model.shipped import TEMPLATES
from hermes_proactive.rules.wording.phrases import Phrases, parse_phrases


def own_phrases(folder: Path, language: str) -> Phrases:
    """The phrases in `LANGUAGE.ini`. A file that cannot be read is logged and overrides nothing."""
    path = folder / f"{language}.ini"
    if not path.is_file():
        return {}
    try:
        return parse_phrases(path.read_text("utf-8-sig"))
    except (OSError, UnicodeError, configparser.Error) as error:
        log.warning("template override %s: %s", path.name, type(error).__name__)
        return {}


def read_prompt(folder: Path, name: str) -> str:
    """The owner's prompt of that file name, or else the shipped one."""
    path = folder / "prompts" / name
    if not path.is_file():
        path = TEMPLATES / "prompts" / name
    return path.read_text("utf-8-sig", "replace")
