"""All that a note can say."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from hermes_common.base.clock import Period
from hermes_common.conversation.messages import Message

from .changes import WorkspaceChanges
from .commits import CommitNews
from .gap import Gap, GapLabel
from .stale import StaleLook


@dataclass(frozen=True)
class PreviousSession:
    id: str
    title: str
    last_at: float


@dataclass(frozen=True, kw_only=True)
class NoteFacts:
    label: GapLabel
    person: Gap
    conversation: Gap | None = None  # None in a new session
    in_group: bool = False  # `person` then runs from their last exchange in that chat
    sent_at: float = 0.0  # of a message that was delivered late
    resumed: bool = False  # the person chose to go on in an old session
    restarted: bool = False
    changes: WorkspaceChanges = field(default_factory=WorkspaceChanges)
    commits: Sequence[CommitNews] = ()
    stale: Sequence[StaleLook] = ()
    previous: PreviousSession | None = None
    active: Sequence[Period] = ()
    requests: Sequence[Message] = ()
    cwd: str = ""
    greeting: str = ""
