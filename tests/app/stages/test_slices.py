"""A large mailbox is read in slices."""

from hermes_proactive.adapters.sources.files import progress
from hermes_proactive.app.stages import source_pass, sync
from tests.support.mail import raw_mail
from tests.support.profile import Profile


def test_a_slice_ends_after_so_many_mails_and_the_next_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(progress, "_BATCH_MAILS", 2)
    monkeypatch.setattr(source_pass, "MOST_MAILS_A_PASS", 4)
    profile = Profile(tmp_path)
    for number in range(7):
        profile.maildir.add(raw_mail(f"m{number}", f"Could you send me form {number}?"))
    with profile.runtime() as runtime:
        sync.run(runtime)
        assert len(runtime.store.letters.all()) == 4
        assert sync.has_more(runtime)

        sync.run(runtime)
        assert len(runtime.store.letters.all()) == 7
        assert not sync.has_more(runtime)
