"""Every pattern in the language folders is explained, and matches its own example."""

import re

import pytest

from hermes_proactive.model.languages import language_codes, read_table, words
from hermes_proactive.rules.reading import notation
from hermes_proactive.rules.reading.grammar import grammar
from hermes_proactive.rules.reading.languages import language
from hermes_proactive.rules.reading.patterns import any_word
from hermes_proactive.rules.reading.text import for_cues, plain

each_language = pytest.mark.parametrize("code", language_codes())

WORD_TOPICS = ["mail_dates", "mail_names", "mail_origin", "mail_quoting", "mail_sentences"]
CUE_KEYS = {"means", "pattern", "example", "opens_clause"}
RULE_KEYS = {"means", "pattern", "example", "kind", "needs_support"}


def cue_entries(code):
    for name, entries in language(code).entries.items():
        for entry in entries:
            yield name, entry


def matches_something(pattern, example):
    return any(match[0] for match in pattern.finditer(plain(example)))


@each_language
def test_every_language_has_every_cue(code):
    assert language(code).entries.keys() == language("en").entries.keys()


@each_language
def test_no_cue_matches_a_text_without_words(code):
    cues = language(code)
    assert [name for name in cues.entries if cues[name].search(" ¤")] == []


@each_language
def test_every_entry_is_explained_and_has_no_misspelt_key(code):
    for name, entry in cue_entries(code):
        assert entry["means"] and entry.keys() <= CUE_KEYS, (name, entry)
    rules = grammar(code).source
    for entry in rules["rule"] + rules["typed_rule"]:
        assert entry["means"] and entry.keys() <= RULE_KEYS, entry


@each_language
def test_each_cue_entry_alone_matches_its_example(code):
    missed = []
    for name, entry in cue_entries(code):
        if not language(code).compile([entry]).search(for_cues(entry["example"])):
            missed.append((name, entry["example"]))
    assert missed == []


@each_language
def test_each_piece_of_a_cue_matches_its_example(code):
    cues = language(code)
    missed = []
    for name, entry in read_table(cues.folder / "cue_parts.toml").items():
        pattern = notation.expand(notation.pattern_of(entry), cues.parts, spaced=cues.spaced)
        if not matches_something(re.compile(pattern), entry["example"]):
            missed.append(name)
    assert missed == []


@each_language
@pytest.mark.parametrize("table", ["rule", "typed_rule"])
def test_each_date_rule_matches_its_example_and_decides_its_kind(code, table):
    rules = grammar(code)
    missed = []
    for entry in rules.source[table]:
        text = plain(entry["example"])
        kinds = [phrase.kind for phrase in rules.phrases(text, typed=table == "typed_rule")]
        if not rules.rule(entry).pattern.search(text) or entry["kind"] not in kinds:
            missed.append(entry["example"])
    assert missed == []


@each_language
@pytest.mark.parametrize("table", ["around", "part"])
def test_each_piece_of_a_date_matches_its_example(code, table):
    rules = grammar(code)
    missed = []
    for name, entry in rules.source[table].items():
        pattern = rules.compile(notation.pattern_of(entry))
        if not pattern.search(plain(entry["example"])):
            missed.append(name)
    assert missed == []


@each_language
def test_a_language_without_spaces_finds_its_addressees_in_its_own_way(code):
    cues = language(code)
    entry = read_table(cues.folder / "traits.toml").get("addressee")
    assert cues.spaced or entry
    if entry:
        name = cues.addressee.search(entry["example"])[1]
        assert entry["example"].startswith(name)


@each_language
@pytest.mark.parametrize("topic", WORD_TOPICS)
def test_no_word_list_matches_an_empty_text(code, topic):
    for name in words(code, topic).keys() - {"zones"}:
        assert not re.match(any_word(topic, name), ""), name
