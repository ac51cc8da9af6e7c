"""The owner's model, asked through Hermes with no tools and no memory."""

from hermes_proactive.adapters.host.hermes import Hermes
from hermes_proactive.model.values import frozen

TIMEOUT_SECONDS = 30  # the task's own limit, and time for Hermes to start


@frozen
class HermesModel:
    """The `Model` port, over whichever model Hermes is set up with."""

    hermes: Hermes

    def complete(self, prompt: str) -> str | None:
        answer = self.hermes.run_task("complete", prompt, TIMEOUT_SECONDS)
        if not answer:
            return None
        return str(answer)
