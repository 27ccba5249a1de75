"""Several people's sessions, in private chats, a group and its threads."""

import json

from .history import chat

SESSIONS = {
    # id: (platform, user, chat, thread)
    "ann-dm": ("telegram", "ann", "dm-ann", None),
    "ann-dm-topic": ("telegram", "ann", "dm-ann", "5"),
    "ann-old": ("telegram", "ann", None, None),
    "ann-group": ("telegram", "ann", "team", None),
    "ann-thread-7": ("telegram", "ann", "team", "7"),
    "ann-thread-8": ("telegram", "ann", "team", "8"),
    "ann-discord": ("discord", "ann", "dm-ann", None),
    "bob-dm": ("telegram", "bob", "dm-bob", None),
    "bob-group": ("telegram", "bob", "team", None),
    "nobody-group": ("telegram", None, "team", None),
    "terminal": ("cli", None, None, None),
}
ANNS_PRIVATE_SESSIONS = {"ann-dm", "ann-dm-topic", "ann-old"}


def add_everyones_sessions(db):
    for name, (platform, user, place, thread) in SESSIONS.items():
        db.add(
            name,
            chat("Plan the trip"),
            title=f"Title of {name}",
            source=platform,
            user_id=user,
            chat_id=place,
            chat_type="group" if place == "team" else "dm",
            thread_id=thread,
        )


def data(reply):
    return json.loads(reply.strip("`\n"))


def listed(reply):
    return {session["id"] for session in data(reply)["sessions"]}
