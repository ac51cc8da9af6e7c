"""A file source's failure reaches the chat, so all of it is worded in the owner's language."""

import pytest

from hermes_proactive.adapters.sources.files.source import calendar_files, mail_files
from hermes_proactive.model.errors import SourceProblem
from hermes_proactive.model.languages import ENGLISH, language_codes
from hermes_proactive.model.sources import Pull
from tests.support.mail import ME, NOW, OWNER


def missing_mailbox(folder):
    return mail_files(folder / "gone", ME)


def folder_without_mail(folder):
    return mail_files(folder, ME)


def folder_without_calendars(folder):
    return calendar_files(folder, ME, OWNER, 7)


def calendar_cut_short(folder):
    (folder / "work.ics").write_text("BEGIN:VCALENDAR\n")
    return calendar_files(folder, ME, OWNER, 7)


@pytest.mark.parametrize("language", sorted(set(language_codes()) - {ENGLISH}))
@pytest.mark.parametrize(
    ("make_source", "reason"),
    [
        (missing_mailbox, "No such file"),
        (folder_without_mail, "no readable mail"),
        (folder_without_calendars, "no .ics file"),
        (calendar_cut_short, "cut off"),
    ],
)
def test_the_reason_is_translated_with_the_failure(tmp_path, make_source, reason, language):
    with pytest.raises(SourceProblem) as raised:
        list(make_source(tmp_path).pull(Pull({}, NOW, set)))

    translated = raised.value.explain(language)
    assert reason in raised.value.cause
    assert reason not in translated.cause
    assert str(tmp_path) in translated.cause
    assert translated.fix != raised.value.fix
