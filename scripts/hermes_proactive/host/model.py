"""The owner's model, asked in a child in Hermes's Python: no tools, no memory."""

from dataclasses import dataclass

from .hermes import Hermes

_ASK = """
import json, sys
from hermes_cli.env_loader import load_hermes_dotenv
load_hermes_dotenv()
from agent.auxiliary_client import call_llm
answer = call_llm(messages=[{"role": "user", "content": sys.stdin.read()}], max_tokens=1000, timeout=25)
print(json.dumps(answer.choices[0].message.content or ""))
"""


@dataclass(frozen=True)
class HermesModel:
    hermes: Hermes

    def complete(self, prompt: str) -> str | None:
        return str(self.hermes.ask(_ASK, prompt, 30) or "") or None
