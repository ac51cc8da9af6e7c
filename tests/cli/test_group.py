"""The table of commands, which lets the command line load only the one that is asked for."""

import subprocess
import sys

import click
import pytest

from hermes_proactive.cli.group import COMMANDS, cli


def test_the_table_has_every_command_under_its_own_module():
    cli.get_command(click.Context(cli), "mistyped")
    assert set(cli.commands) == set(COMMANDS)
    for name, (module, _) in COMMANDS.items():
        defined_in = cli.commands[name].callback.__module__.rpartition(".")[2]
        assert defined_in == module.replace("connections", "connect")


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_help_and_version_load_no_heavy_library(option):
    command = [sys.executable, "-X", "importtime", "-m", "hermes_proactive", option]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "click" in imports
    assert not any(name in imports for name in ("pydantic", "jinja2", "cryptography", "sqlite3"))
