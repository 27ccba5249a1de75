"""Turning all that the plugin does unasked on and off, and counting its model calls."""

from dataclasses import dataclass

from hermes_common.conversation.caller import Caller
from hermes_common.profile.profile import Profile
from hermes_common.profile.switches import is_on

from ..settings import Settings
from ..storage.model_calls import calls_made


@dataclass(frozen=True, kw_only=True)
class Activity:
    switched_on: bool
    calls_on_request: int
    calls_after_compaction: int


def activity(profile: Profile[Settings], caller: Caller) -> Activity:
    return Activity(
        switched_on=is_on(profile.store, caller.chat),
        calls_on_request=calls_made(profile.store, "on_request"),
        calls_after_compaction=calls_made(profile.store, "after_compaction"),
    )


def resumes_unasked(profile: Profile[Settings], chat: str) -> bool:
    return profile.settings.auto_resume and is_on(profile.store, chat)
