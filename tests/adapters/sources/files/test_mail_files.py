import os
import shutil
import time
from datetime import timedelta
from pathlib import Path

import pytest

from hermes_proactive.adapters.sources import limits
from hermes_proactive.adapters.sources.files.once import read_paths
from hermes_proactive.adapters.sources.files.source import mail_files
from hermes_proactive.adapters.sources.mail import mbox as mbox_format
from hermes_proactive.adapters.sources.mail.folders import folder_role
from hermes_proactive.model.errors import Problem, SourceProblem
from tests.support.contract import MailSourceContract, Mirror
from tests.support.mail import ME, NOW, OWNER, ics, mbox, raw_mail, vevent

DATA = Path(__file__).parents[4] / "data"


def write(path, data, mode="wb"):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open(mode) as file:
        file.write(data)
    return path


def synced(path):
    mirror = Mirror(lambda: mail_files(path, ME))
    mirror.sync()
    return mirror


class EmlFolder:
    def __init__(self, root):
        self.root, self.count = root, 0

    def source(self):
        return mail_files(self.root, ME)

    def add(self, raw, name="{}.eml"):
        self.count += 1
        return write(self.root / name.format(self.count), raw)

    def add_draft(self, raw):
        self.add(raw, "Brouillons/{}.eml")

    def delete(self, path):
        path.unlink()

    def trash(self, path):
        path.rename(write(self.root / "휴지통" / path.name, b""))

    def break_source(self):
        self.root.rename(self.root.with_name("away"))

    def mend_source(self):
        self.root.with_name("away").rename(self.root)


class Maildir(EmlFolder):
    def add(self, raw, name="new/{}.host"):
        (self.root / "cur").mkdir(parents=True, exist_ok=True)
        return super().add(raw, name)

    def add_draft(self, raw):
        self.add(raw, "cur/{}.host:2,DS")

    def trash(self, path):
        path.rename(self.root / "cur" / f"{path.name}:2,ST")

    def break_source(self):  # an empty mount point
        super().break_source()
        self.root.mkdir()


class Takeout(EmlFolder):
    mark, draft, trashed = (
        b"X-Gmail-Labels: Inbox\n",
        b"X-Gmail-Labels: Drafts\n",
        b"X-Gmail-Labels: Opened,Trash\n",
    )

    @property
    def file(self):
        return self.root

    def add(self, raw):
        write(self.file, mbox(self.mark + raw), "ab")
        return raw

    def add_draft(self, raw):
        write(self.file, mbox(self.draft + raw), "ab")

    def delete(self, raw):
        write(self.file, self.file.read_bytes().replace(mbox(self.mark + raw), b""))

    def trash(self, raw):
        write(self.file, self.file.read_bytes().replace(self.mark + raw, self.trashed + raw))


class Thunderbird(Takeout):
    mark, trashed = b"X-Mozilla-Status: 0001\n", b"X-Mozilla-Status: 0009\n"

    @property
    def file(self):
        return self.root / "Inbox.sbd" / "Work"

    def add_draft(self, raw):
        write(self.root / "Drafts", mbox(self.mark + raw), "ab")

    def trash(self, raw):
        super().trash(raw)
        write(self.root / "Trash", mbox(self.mark + raw), "ab")
        write(self.root / "Trash.msf", b"// index")


class TestFiles(MailSourceContract):
    @pytest.fixture(params=[EmlFolder, Maildir, Takeout, Thunderbird])
    def driver(self, request, tmp_path):
        return request.param(tmp_path / "mail")


def test_reading_flagging_and_filing_a_maildir_message_is_not_new_mail(tmp_path):
    for folder in ("INBOX/cur", "Archive/cur"):
        (tmp_path / folder).mkdir(parents=True)
    path = write(tmp_path / "INBOX/new/1.host", raw_mail("a"))
    write(tmp_path / "INBOX/tmp/2.host", raw_mail("unfinished"))
    mirror = synced(tmp_path)
    for name in (
        "INBOX/cur/1.host:2,S",
        "INBOX/cur/1.host,U=7:2,RS",
        "Archive/cur/1.host,U=2:2,RS",
    ):
        path = path.rename(tmp_path / name)
        mirror.sync()
    assert (mirror.names(), len(mirror.arrived)) == (["a"], 1)


def test_mail_filed_in_another_mbox_arrives_before_it_is_gone(tmp_path):
    write(tmp_path / "A", mbox(raw_mail("a"), raw_mail("b")))
    mirror = synced(tmp_path)
    write(tmp_path / "A", mbox(raw_mail("b")))
    write(tmp_path / "Z", mbox(raw_mail("a"), *(raw_mail(f"m{n}") for n in range(210))))
    while mirror.sync(stop_after=1):
        assert "a" in mirror.names()
    assert mirror.names().count("a") == 1


def test_a_settled_idle_pull_lists_and_opens_nothing(tmp_path, monkeypatch):
    write(tmp_path / "cur/1:2,S", raw_mail("a"))
    write(tmp_path / "cur/2:2,S", b"rubbish")
    write(tmp_path / "Sent", mbox(raw_mail("b")))
    later = time.time() + 5
    monkeypatch.setattr(time, "time", lambda: later)
    mirror = synced(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", None)
        patch.setattr(Path, "open", None)
        assert mirror.sync() == []


def test_a_delivery_that_leaves_the_folders_time_unchanged_is_found(tmp_path, monkeypatch):
    write(tmp_path / "cur/1:2,S", raw_mail("a"))
    frozen, real = (tmp_path / "cur").stat(), Path.stat
    monkeypatch.setattr(time, "time", lambda: frozen.st_mtime)
    monkeypatch.setattr(
        Path, "stat", lambda path, **how: frozen if path.name == "cur" else real(path, **how)
    )
    mirror = synced(tmp_path)
    write(tmp_path / "cur/2:2,S", raw_mail("b"))
    mirror.sync()
    assert mirror.names() == ["a", "b"]


def test_an_appended_mbox_is_read_from_its_last_message(tmp_path, monkeypatch):
    old = mbox(raw_mail("a"), raw_mail("b"))
    path = write(tmp_path / "box", old + mbox(raw_mail("c")))
    mirror, starts, real = synced(path), [], mbox_format.messages
    monkeypatch.setattr(
        mbox_format, "messages", lambda *args: starts.append(args[1]) or real(*args)
    )
    write(path, mbox(raw_mail("d")), "ab")
    mirror.sync()
    assert (starts, mirror.names()) == ([len(old)], ["a", "b", "c", "d"])


def test_a_message_caught_half_written_ends_up_whole_and_once(tmp_path):
    tail = mbox(raw_mail("b", "First line.\n\nSecond line."))
    for cut in range(1, len(tail), 3):
        path = write(tmp_path / f"box{cut}", mbox(raw_mail("a", "Hello")))
        mirror = synced(path)
        for piece in (tail[:cut], tail[cut:]):
            write(path, piece, "ab")
            mirror.sync()
        assert sorted(mail.text.strip() for mail in mirror.mails.values()) == [
            "First line.\n\nSecond line.",
            "Hello",
        ]
        assert not mirror.unreadable


def test_a_separator_is_found_across_chunks_and_prose_is_not_one(tmp_path):
    prose = raw_mail("b", "From Monday on\nNote: we start at 10:00")
    for slack in (-3, 0, 1, 30):
        first = raw_mail("a", "x" * (limits.MB - len(mbox(raw_mail("a", ""))) + slack))
        mirror = synced(write(tmp_path / "box", mbox(first) + b"From \r\n" + prose))
        assert (mirror.names(), mirror.unreadable) == (["a", "b"], {})


@pytest.mark.parametrize("content", [b"", b"\0" * 100])
def test_an_emptied_or_overwritten_mbox_is_stale(tmp_path, content):
    path = write(tmp_path / "box", mbox(raw_mail("a")))
    mirror = synced(path)
    write(path, content)
    with pytest.raises(SourceProblem):
        mirror.sync()
    assert mirror.names() == ["a"]


def test_a_linked_folder_that_is_unmounted_is_stale(tmp_path):
    write(tmp_path / "disk/a.eml", raw_mail("a"))
    write(tmp_path / "mail/b.eml", raw_mail("b"))
    (tmp_path / "mail/work").symlink_to(tmp_path / "disk")
    (tmp_path / "mail/loop").symlink_to(tmp_path / "mail")
    (tmp_path / "mail/dangling.eml").symlink_to(tmp_path / "nowhere")
    mirror = synced(tmp_path / "mail")
    shutil.rmtree(tmp_path / "disk")
    with pytest.raises(SourceProblem, match="work"):
        mirror.sync()
    assert (mirror.names(), len(mirror.unreadable)) == (["a", "b"], 1)


def test_a_file_that_turns_unreadable_keeps_its_mail_until_it_is_mended(tmp_path):
    write(tmp_path / "a.eml", raw_mail("a"))
    write(tmp_path / "b.eml", raw_mail("b"))
    mirror = synced(tmp_path)
    write(tmp_path / "b.eml", b"")
    write(tmp_path / "c.eml", raw_mail("c"))
    mirror.sync()
    assert (mirror.names(), len(mirror.unreadable)) == (["a", "b", "c"], 1)
    write(tmp_path / "b.eml", raw_mail("mended"))
    mirror.sync()
    assert (mirror.names(), mirror.unreadable) == (["a", "c", "mended"], {})


def test_a_new_maildir_is_empty_but_a_bare_folder_is_not_a_mailbox(tmp_path):
    with pytest.raises(SourceProblem):
        synced(tmp_path)
    (tmp_path / "cur").mkdir()
    assert synced(tmp_path).names() == []


def test_an_oversized_message_is_skipped(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAIL_BYTES", 1000)
    write(tmp_path / "box", mbox(raw_mail("a"), raw_mail("big", "x" * 2000), raw_mail("b")))
    write(tmp_path / "big.eml", raw_mail("big", "x" * 2000))
    mirror = synced(tmp_path)
    assert mirror.names() == ["a", "b"]
    assert ["limit" in item.reason for item in mirror.unreadable.values()] == [True, True]


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("[Gmail]/Corbeille", "discarded"),
        (".INBOX.Junk/cur", "discarded"),
        ("Trash.sbd/Old", "discarded"),
        ("&AMk-l&AOk-ments supprim&AOk-s", "discarded"),
        ("Entwu\u0308rfe.mbox/mbox", "drafts"),
        ("Spam research", "mail"),
    ],
)
def test_folder_names(name, role):
    assert folder_role(name) == role


def test_scan_reads_a_mixed_folder_and_names_the_rest(tmp_path):
    write(
        tmp_path / "Inbox.mbox/mbox",
        b"\xef\xbb\xbf" + mbox(raw_mail("a"), raw_mail("b")).replace(b"\n", b"\r\n"),
    )
    write(tmp_path / "Inbox.mbox/table_of_contents", b"\0")
    write(tmp_path / "1.emlx", b"%d\n%s<plist/>" % (len(raw_mail("c")), raw_mail("c")))
    write(tmp_path / "work.ics", ics(vevent("e")))
    write(tmp_path / "notes.txt", b"Buy milk")
    write(tmp_path / "empty.ics", b"")
    batches = list(read_paths([tmp_path], OWNER, NOW, 30))
    assert [a.mail.text.strip() for b in batches for a in b.mails] == [
        "Could you send the quote by Thursday?"
    ] * 3
    assert [event.uid for batch in batches for event in batch.events.values()] == ["e"]
    assert sorted(Path(item.name).name for b in batches for item in b.unreadable) == [
        "empty.ics",
        "notes.txt",
    ]
    with pytest.raises(Problem, match="absent"):
        list(read_paths([tmp_path / "absent"], OWNER, NOW, 30))


def test_the_samples_are_read():
    batches = list(read_paths([DATA / "mail", DATA / "calendars"], OWNER, NOW, 30))
    counts = [
        sum(len(getattr(batch, kind)) for batch in batches)
        for kind in ("mails", "events", "unreadable")
    ]
    assert counts == [4, 7, 0]


def test_scan_names_an_export_that_is_empty(tmp_path):
    batches = read_paths([write(tmp_path / "all.mbox", b"")], OWNER, NOW, 30)
    assert [item.reason for batch in batches for item in batch.unreadable] == ["It is empty."]


def test_a_deletion_far_back_in_a_growing_thunderbird_mbox_is_found_by_the_next_day(tmp_path):
    filler = raw_mail("filler") + b"x" * 17 * limits.MB + b"\n"
    path = write(tmp_path / "Inbox", mbox(Thunderbird.mark + raw_mail("a"), filler))
    mirror = synced(path)
    write(
        path, path.read_bytes().replace(Thunderbird.mark, Thunderbird.trashed) + mbox(raw_mail("b"))
    )
    mirror.now += timedelta(1)
    mirror.sync()
    assert mirror.names() == ["b", "filler"]
