"""The group that every command joins. It loads none of them, so that `--help` is quick."""

from importlib import import_module

import click
from click import ClickException

from hermes_proactive import __version__
from hermes_proactive.model.errors import Problem

# For each command, the module that adds it when imported, and its line in `--help`.
COMMANDS = {
    "activate": ("daily", "Leave shadow and start sending."),
    "adopt": ("setup", "Take over a profile that was moved or renamed."),
    "analyze": ("trial", "Show what the reader finds in texts."),
    "audit": ("daily", "Show and verify who proposed, approved and made each write."),
    "backup": ("care", "Write a backup of the store."),
    "bundle": ("trial", "Write what the Skills Hub delivers to a new folder."),
    "config": ("settings", "Show the settings, or change one."),
    "connect": ("connections", "Link a live mailbox or calendar."),
    "dashboard": ("status", "Serve a read-only page to this machine, until Ctrl+C."),
    "demo": ("trial", "Replay a sample week as a chat transcript."),
    "disconnect": ("connections", "Unlink a source, and delete what was read from it."),
    "doctor": ("status", "Try each part for real, and name the fix for what fails."),
    "dream": ("learning", "Do the learning that is due, and say what changed and why."),
    "export": ("care", "Write an archive, to move to another machine."),
    "forget": ("care", "Remove a person, by address or name, from everything."),
    "import": ("care", "Take in an export, in a profile that is not set up yet."),
    "item": ("daily", "Close, snooze or add an item, as the agent does."),
    "list": ("daily", "Show what is open, by section, oldest first."),
    "memory": ("learning", "List, search or change what is known."),
    "presence": ("desk", "Show your current state, and your habits."),
    "purge": ("care", "Remove everything of this skill's from the profile."),
    "recover": ("care", "Get going again after losing the store's key."),
    "recovery-key": ("care", "Show the key that opens the store if its own is lost."),
    "replay": ("trial", "Run a scenario on a virtual clock, in a throw-away profile."),
    "restore": ("care", "Go back to a backup."),
    "rotate-key": ("care", "Seal the store with a new key."),
    "scan": ("trial", "List what is open in mail and calendar files."),
    "setup": ("setup", "Set up the profile in HERMES_HOME, or repair it."),
    "sleep": ("desk", "Hold messages while you sleep."),
    "snapshot": ("desk", "Record what you are doing at the desk."),
    "status": ("status", "Show how each part is doing."),
    "tune": ("settings", "Show the last two weeks under other settings."),
    "uninstall": ("care", "Remove the cron jobs, launchers and plugin."),
    "why": ("daily", "Explain an item, or without a number, why it has been quiet."),
}


class _Commands(click.Group):
    """Loads a command's module only when that command is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """A mistyped name loads them all, so that click can suggest the nearest."""
        if cmd_name in COMMANDS:
            _load(cmd_name)
        else:
            for name in COMMANDS:
                _load(name)
        return super().get_command(ctx, cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> object:
        """Turn what the owner can mend into one line on standard error, with no traceback."""
        try:
            return super().invoke(ctx)
        except Problem as problem:
            raise ClickException(str(problem)) from problem
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has had enough
        except OSError as error:
            raise ClickException(_describe(error)) from error


def _load(name: str) -> None:
    module, _ = COMMANDS[name]
    import_module(f"hermes_proactive.cli.{module}")


def _describe(error: OSError) -> str:
    reason = error.strerror or str(error)
    if error.filename:
        return f"{reason}: {error.filename}"
    return reason


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="hermes-proactive")
def cli() -> None:
    """Notices what you are about to drop, and tells you once. Start with `demo`."""
