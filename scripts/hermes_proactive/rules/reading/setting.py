"""The circumstances in which a text was written, which its dates are relative to."""

from datetime import datetime
from typing import NamedTuple, Self
from zoneinfo import ZoneInfo

from hermes_proactive.model.mail import Envelope
from hermes_proactive.model.people import Owner


class Setting(NamedTuple):
    """When a text was written, and whether it is mail or something that the owner typed."""

    now: datetime
    owner: Owner
    typed: bool = False

    @classmethod
    def of_mail(cls, sent_at: datetime, owner: Owner) -> Self:
        """The setting of a mail, in the writer's own time.

        An offset says nothing of clock changes ahead, so the owner's zone stands in for it
        where the two agree.
        """
        in_owners_zone = sent_at.replace(tzinfo=ZoneInfo(owner.timezone))
        if in_owners_zone.utcoffset() == sent_at.utcoffset():
            return cls(now=in_owners_zone, owner=owner)
        return cls(now=sent_at, owner=owner)

    @classmethod
    def of_envelope(cls, envelope: Envelope, owner: Owner) -> Self:
        """The setting of a whole mail. Some servers stamp all that the owner sends with UTC."""
        sent_at = envelope.sent_at
        if envelope.sender.email in owner.addresses and not sent_at.utcoffset():
            sent_at = sent_at.astimezone(ZoneInfo(owner.timezone))
        return cls.of_mail(sent_at, owner)

    @classmethod
    def of_typing(cls, now: datetime, owner: Owner) -> Self:
        """The setting of something that the owner has just typed."""
        local_now = now.astimezone(ZoneInfo(owner.timezone))
        return cls(now=local_now, owner=owner, typed=True)
