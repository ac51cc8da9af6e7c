"""Every problem is worded once, in the catalogue, and its translations fit its facts."""

import ast
import re
from collections import Counter
from functools import cache
from string import Formatter

import pytest

from hermes_proactive.model.errors import Joined, Problem, catalogue
from hermes_proactive.model.languages import ENGLISH, language_codes, language_folder, read_table
from hermes_proactive.model.shipped import SHIPPED

# A library's own English. A translation may leave it out, or give the error's code instead.
MAY_DIFFER = {"detail", "code"}


@cache
def source_nodes():
    """Every syntax node of the product, with the name of its file."""
    nodes = []
    for path in sorted((SHIPPED / "scripts").rglob("*.py")):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        nodes.extend((path.name, node) for node in ast.walk(tree))
    return nodes


def last_name(node):
    return ast.unparse(node).rpartition(".")[2]


def problem_classes():
    """The subclasses of `Problem` too, unless they name their problem themselves."""
    classes = [node for _, node in source_nodes() if isinstance(node, ast.ClassDef)]
    names = {"Problem", "SourceProblem"}
    for _ in range(3):  # no hierarchy here is deeper
        for node in classes:
            methods = {getattr(member, "name", "") for member in node.body}
            if names & set(map(last_name, node.bases)) and "__init__" not in methods:
                names.add(node.name)
    return names


def problems_made():
    """Each call that makes a problem, with its place."""
    classes = problem_classes()
    for file, node in source_nodes():
        if isinstance(node, ast.Call) and node.args and last_name(node.func) in classes:
            yield f"{file}:{node.lineno}", node


def gaps(entry):
    found = set()
    for text in entry.values():
        for _, field, _, _ in Formatter().parse(text):
            if field:
                found.add(re.split(r"[.\[]", field)[0])
    return found


def gaps_in_any_language(name):
    found = set()
    for language in language_codes():
        found |= gaps(catalogue(language).get(name, {}))
    return found


def test_every_problem_has_an_english_entry_and_the_facts_for_its_gaps():
    wrong = []
    for place, call in problems_made():
        if not isinstance(call.args[0], ast.Constant):
            continue
        name = call.args[0].value
        facts = {keyword.arg for keyword in call.keywords}
        lacking = gaps_in_any_language(name) - facts
        if name not in catalogue(ENGLISH):
            wrong.append(f"{place}: no entry {name}")
        elif lacking and None not in facts:  # None stands for **facts
            wrong.append(f"{place}: {name} lacks {lacking}")
    assert wrong == []


def test_every_entry_is_used():
    """A name is used if the source spells it, or builds it as f"CODE-{variant}"."""
    texts = set()
    for _, node in source_nodes():
        if isinstance(node, ast.Constant):
            texts.add(node.value)
    unused = []
    for name in catalogue(ENGLISH):
        code = name.partition("-")[0]
        if name not in texts and f"{code}-" not in texts:
            unused.append(name)
    assert unused == []


@pytest.mark.parametrize("language", language_codes())
def test_no_entry_is_defined_twice(language):
    names = Counter()
    for path in (language_folder(language) / "errors").glob("*.toml"):
        names.update(read_table(path).keys())
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize("language", language_codes())
def test_a_translation_has_the_parts_and_the_gaps_of_the_english(language):
    wrong = []
    for name, entry in catalogue(language).items():
        english = catalogue(ENGLISH).get(name, {})
        if entry.keys() != english.keys() or not {"cause"} <= entry.keys() <= {"cause", "fix"}:
            wrong.append(f"{name} has {sorted(entry)}")
        elif gaps(entry) - MAY_DIFFER != gaps(english) - MAY_DIFFER:
            wrong.append(f"{name} has the gaps {sorted(gaps(entry))}")
    assert wrong == []


def test_what_one_language_translates_all_do():
    translated = [set(catalogue(code)) for code in language_codes() if code != ENGLISH]
    assert set.union(*translated) - set.intersection(*translated) == set()


def test_a_problem_among_the_facts_is_worded_in_the_same_language():
    missing = Problem("bad_settings-missing_key", key="me")
    problem = Problem("bad_settings", origin="config.json", faults=Joined([missing, missing]))
    assert problem.explain("fr").cause == 'config.json : Il manque "me". Il manque "me".'


def test_english_stands_in_for_a_missing_translation():
    assert Problem("no_desktop-wayland").explain("ko").cause == "Wayland needs ActivityWatch."
