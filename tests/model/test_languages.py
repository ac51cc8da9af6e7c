"""A language is a folder of data, and no part of one stands in the code."""

import json
import re
import shutil
import subprocess
import sys

from hermes_proactive.model.shipped import SHIPPED

HANGUL_OR_HAN = re.compile(r"[ᄀ-ᇿㄱ-ㆎ가-힣㐀-鿿]")
# Such as "가-힣" in a regular expression, which names a script and is no word.
CHARACTER_RANGE = re.compile(f"{HANGUL_OR_HAN.pattern}-{HANGUL_OR_HAN.pattern}")


def test_no_python_source_holds_a_korean_or_chinese_word():
    places = []
    for path in sorted((SHIPPED / "scripts").rglob("*.py")):
        lines = path.read_text(encoding="utf-8").splitlines()
        for number, line in enumerate(lines, start=1):
            if HANGUL_OR_HAN.search(CHARACTER_RANGE.sub("", line)):
                places.append(f"{path.relative_to(SHIPPED)}:{number}")
    assert places == []


def test_a_new_folder_is_a_new_language(tmp_path):
    for part in ("scripts", "templates"):
        shutil.copytree(SHIPPED / part, tmp_path / part)
    languages = tmp_path / "templates" / "languages"
    shutil.copytree(languages / "fr", languages / "oc")
    days = languages / "oc" / "phrases" / "time.ini"
    days.write_text(days.read_text("utf-8").replace("aujourd'hui", "uèi"), "utf-8")
    scenario = (SHIPPED / "data" / "scenarios" / "gate-promise-due.json").read_text("utf-8")
    path = tmp_path / "scenario.json"
    path.write_text(json.dumps(json.loads(scenario) | {"config": {"language": "OC"}}))

    replay = subprocess.run(
        [sys.executable, "-m", "hermes_proactive", "replay", str(path), "--json"],
        cwd=tmp_path / "scripts",  # so that this copy is the one imported
        capture_output=True,
        encoding="utf-8",
    )

    assert replay.returncode == 0, replay.stderr
    assert "Pour uèi" in json.loads(replay.stdout.splitlines()[0])["text"]
