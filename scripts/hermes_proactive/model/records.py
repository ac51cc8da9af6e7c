"""Being removed: import from the module of each subject."""

# ruff: noqa
from hermes_proactive.model.values import T as T, frozen as frozen
from hermes_proactive.model.people import (
    Language as Language,
    Address as Address,
    Owner as Owner,
    Person as Person,
)
from hermes_proactive.model.due import Due as Due, When as When
from hermes_proactive.model.mail import Envelope as Envelope, Mail as Mail
from hermes_proactive.model.loops import Loop as Loop, CONFIDENT as CONFIDENT
from hermes_proactive.model.steps import Step as Step, CLOSING_STEPS as CLOSING_STEPS
from hermes_proactive.model.kinds import (
    Kind as Kind,
    LOOP_KINDS as LOOP_KINDS,
    COMPANION_KINDS as COMPANION_KINDS,
    UNNUMBERED_KINDS as UNNUMBERED_KINDS,
)
from hermes_proactive.model.events import (
    Event as Event,
    Response as Response,
    EventType as EventType,
)
from hermes_proactive.model.outbox import (
    Lane as Lane,
    Outcome as Outcome,
    Entry as Entry,
    Message as Message,
    Posting as Posting,
    Mark as Mark,
)
from hermes_proactive.model.decisions import Reason as Reason, Decision as Decision, Mode as Mode
from hermes_proactive.model.letters import (
    Act as Act,
    Confirmation as Confirmation,
    Letter as Letter,
    Analysis as Analysis,
)
from hermes_proactive.model.items import (
    Item as Item,
    Snooze as Snooze,
    Revision as Revision,
    Actor as Actor,
    ItemState as ItemState,
)

LoopKind = Kind
