"""The sessions and chats in which notices are off."""

from dataclasses import dataclass

from hermes_common.base.store import Store
from hermes_common.conversation.caller import Caller


@dataclass(frozen=True)
class _Mute:
    subject: str


def add_mute(store: Store, caller: Caller, *, always: bool) -> None:
    store.insert("mutes", _Mute(_chat(caller) if always else _session(caller)), replace=True)


def remove_mutes(store: Store, caller: Caller) -> None:
    with store.write() as db:
        db.execute("DELETE FROM mutes WHERE subject IN (?, ?)", (_session(caller), _chat(caller)))


def is_muted(store: Store, caller: Caller) -> bool:
    subjects = [_session(caller), _chat(caller)]
    return bool(store.select(_Mute, "mutes", where="subject IN (?, ?)", values=subjects))


def _session(caller: Caller) -> str:
    return f"session {caller.session_id}"


def _chat(caller: Caller) -> str:
    return f"chat {caller.chat}"
