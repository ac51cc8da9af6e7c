"""What we depend on in Hermes, and what goes wrong without it. No version number is looked at."""

from hermes_proactive.adapters.host.hermes import SUBCOMMAND, Hermes
from hermes_proactive.model.values import frozen

_NO_REPLIES = "Replies do not reach hermes-proactive."


@frozen
class Feature:
    """A hook, a method or a mode of Hermes's."""

    name: str
    consequence: str
    required: bool = False
    fix: str = "This Hermes does not have it. Update Hermes and hermes-proactive."


# By the names that the plugin's `lacking` task reports.
_FEATURES = (
    Feature("pre_gateway_dispatch", _NO_REPLIES, required=True),
    Feature("_delivery_adapter_for", _NO_REPLIES, required=True),
    Feature("_is_user_authorized_for_source", _NO_REPLIES, required=True),
    Feature("pre_tool_call", "Nothing keeps the agent's tools off the store.", required=True),
    Feature("set_busy_session_handler", "A reply goes to the agent while that is mid-turn."),
    Feature("pre_llm_call", "The agent is not told what the nudges said."),
    Feature("post_llm_call", "A bare `done` after the agent's answer may be taken for a reply."),
    Feature("call_llm", "The model cannot word nudges."),
    Feature("load_on_disk_store", "What you keep is not copied to Hermes's memory."),
)
_IN_PROCESS = Feature(
    "plugins.isolation",
    _NO_REPLIES,
    required=True,
    fix="Run: hermes config set plugins.isolation in_process",
)
_SUBCOMMAND = Feature(
    "register_cli_command",
    f"`hermes {SUBCOMMAND}` does not run, so Hermes's settings, model and memory are out of reach.",
    fix="Run: hermes-proactive setup --yes",
)


def lacking(hermes: Hermes) -> list[Feature]:
    found = []
    if "host" in hermes.attempt("config", "get", _IN_PROCESS.name).splitlines():
        found.append(_IN_PROCESS)
    names = hermes.run_task("lacking")
    if not isinstance(names, list):
        return [*found, _SUBCOMMAND]
    return found + [feature for feature in _FEATURES if feature.name in names]
