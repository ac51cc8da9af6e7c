"""The owner's model, asked through Hermes with no tools and no memory."""

from hermes_proactive.adapters.host.hermes import Hermes
from hermes_proactive.model.values import frozen

TIMEOUT_SECONDS = 30  # the call's own limit below, and time for Hermes to start

# Runs in Hermes's Python, with the prompt on standard input.
_COMPLETE = """
import json, sys
from hermes_cli.env_loader import load_hermes_dotenv
load_hermes_dotenv()
from agent.auxiliary_client import call_llm

messages = [{"role": "user", "content": sys.stdin.read()}]
answer = call_llm(messages=messages, max_tokens=1000, timeout=25)
print(json.dumps(answer.choices[0].message.content or ""))
"""


@frozen
class HermesModel:
    """The `Model` port, over whichever model Hermes is set up with."""

    hermes: Hermes

    def complete(self, prompt: str) -> str | None:
        answer = self.hermes.run_python(_COMPLETE, prompt, TIMEOUT_SECONDS)
        if not answer:
            return None
        return str(answer)
