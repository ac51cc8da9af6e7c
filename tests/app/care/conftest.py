from datetime import UTC, datetime, timedelta

import pytest

from tests.support.mail import ME, raw_mail
from tests.support.profile import Profile


@pytest.fixture
def profile(tmp_path):
    """Priya has asked for something. The clock is the real one, since commands use that."""
    profile = Profile(tmp_path, quiet_hours={"start": "0:00", "end": "0:00"})
    profile.now = datetime.now(UTC)
    earlier = profile.now - timedelta(hours=1)
    profile.maildir.add(
        raw_mail("hello", "Thanks.", sender=ME, to="priya@example.org", sent_at=earlier)
    )
    profile.maildir.add(raw_mail("ask", "Could you send the marmalade?", sent_at=earlier))
    profile.run("sync")
    return profile
