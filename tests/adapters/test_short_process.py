"""What `prepare` does to our process does not reach Hermes."""

import os
import subprocess
import sys

import pytest

ASK_A_CHILD = """
import sys
from hermes_proactive.adapters import short_process
short_process.prepare()
from hermes_proactive.adapters.host.hermes import Hermes
from hermes_proactive.model.home import Home
print(Hermes(sys.argv[1], Home.current()).run().stdout)
"""


@pytest.mark.skipif(os.name == "nt", reason="the stand-in is a shell script")
@pytest.mark.parametrize("owners_value", [None, "logfire"])
def test_hermes_keeps_the_pydantic_plugins_that_the_owner_allows(owners_value, tmp_path):
    hermes = tmp_path / "hermes"
    hermes.write_text('#!/bin/sh\necho "${PYDANTIC_DISABLE_PLUGINS-None}"')
    hermes.chmod(0o700)
    variables = dict(os.environ)
    variables.pop("PYDANTIC_DISABLE_PLUGINS", None)
    if owners_value:
        variables["PYDANTIC_DISABLE_PLUGINS"] = owners_value
    command = [sys.executable, "-c", ASK_A_CHILD, hermes]
    printed = subprocess.check_output(command, env=variables, text=True)
    assert printed.strip() == str(owners_value)
