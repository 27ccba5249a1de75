"""A packet to and from JSON. Reading is lenient: a damaged section costs that section, not the prompt."""

from dataclasses import dataclass

from hermes_common.base.records import JsonObject, ShapeError, from_json, object_at, text_at, to_json

from .model import SOURCE, GitChange, Packet, RepoState, Safety, TaskState, Verification

# A packet with no session is stored without these.
_CONVERSATION_KEYS = frozenset(
    """earlier_goals latest_request last_answer earlier_answers user_words user_words_omitted attachments
    todos files_changed actions consulted skills unsupported_claims dead_ends decisions checks
    subagents jobs user_spoke_last open_turn changed_since_commit""".split()
)


# The keys that every version has. Where the type is `object`, any value will do.


@dataclass(frozen=True)
class _RequiredRepo:
    path: str
    git_available: object
    branch: object
    head: object
    status_short: str
    changed_files: tuple[object, ...]


@dataclass(frozen=True)
class _RequiredTaskState:
    completed_work: tuple[object, ...]
    known_blockers: tuple[object, ...]
    do_not_touch: tuple[object, ...]
    in_progress: str
    next_recommended_task: str


@dataclass(frozen=True)
class _RequiredVerification:
    verified_gates: tuple[object, ...]
    failing_gates: tuple[object, ...]
    not_run_gates: tuple[object, ...]


@dataclass(frozen=True)
class _RequiredSafety:
    redaction_count: object
    blocked: object
    blocked_reason: object


@dataclass(frozen=True)
class _Required:
    schema_version: object
    created_at: object
    source: str
    current_goal: str
    resume_prompt: str
    repo: _RequiredRepo
    task_state: _RequiredTaskState
    verification: _RequiredVerification
    safety: _RequiredSafety


@dataclass(frozen=True)
class StoredPacket:
    packet: Packet
    as_stored: JsonObject
    damaged: frozenset[str]  # the keys whose values were left out of `packet`


def packet_to_json(packet: Packet) -> JsonObject:
    values = to_json(packet)
    if packet.session:
        return values
    return {key: value for key, value in values.items() if key not in _CONVERSATION_KEYS}


def packet_from_json(value: object) -> StoredPacket:
    """Raises `ShapeError` for what is no packet at all."""
    required = from_json(_Required, value, "the packet")
    if required.source.strip() != SOURCE:
        raise ShapeError(f"its source is not {SOURCE}")
    if not (required.current_goal.strip() and required.resume_prompt.strip()):
        raise ShapeError("its goal or its prompt is blank")
    stored = object_at(value)
    bare = _bare_packet(required)
    fallback = to_json(bare)
    sections = _sections(stored, bare)
    damaged = frozenset(key for key, section in sections.items() if not _fits(fallback | {key: section}))
    sound = {key: section for key, section in sections.items() if key not in damaged}
    return StoredPacket(from_json(Packet, fallback | sound), stored, damaged)


def _bare_packet(required: _Required) -> Packet:
    """Enough to resume from and to compare with the project, with each loose value in its proper type."""
    repo = required.repo
    redactions = str(required.safety.redaction_count)
    return Packet(
        schema_version=str(required.schema_version),
        created_at=str(required.created_at),
        source=required.source,
        current_goal=required.current_goal,
        repo=RepoState(
            path=repo.path,
            git_available=bool(repo.git_available),
            branch=str(repo.branch) if repo.branch else None,
            head=str(repo.head) if repo.head else None,
            status_short=repo.status_short,
            changed_files=tuple(
                GitChange(path=text_at(change, "path"), status=text_at(change, "status"))
                for change in repo.changed_files
            ),
        ),
        task_state=TaskState(),
        verification=Verification(),
        safety=Safety(redaction_count=int(redactions) if redactions.isdecimal() else 0),
        resume_prompt=required.resume_prompt,
    )


def _sections(stored: JsonObject, bare: Packet) -> JsonObject:
    """What is still to be read. A null counts as missing."""
    settled = ("schema_version", "created_at", "safety")
    sections = {key: value for key, value in stored.items() if key not in settled and value is not None}
    sections["repo"] = {
        **object_at(stored, "repo"),
        "git_available": bare.repo.git_available,
        "branch": bare.repo.branch,
        "head": bare.repo.head,
    }
    return sections


def _fits(values: JsonObject) -> bool:
    try:
        from_json(Packet, values)
    except ShapeError:
        return False
    return True
