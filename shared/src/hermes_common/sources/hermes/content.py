"""A message's content, in each of the forms that Hermes gives it."""

import json

from ...base.records import decoded, text_at

_LIST_CONTENT = "\0json:"


def content_text(content: object) -> str:
    """The text of a message whose content may be a list of parts. Images are left out."""
    if isinstance(content, bytes):
        content = content.decode("utf-8", "replace")
    if isinstance(content, str):
        if not content.startswith(_LIST_CONTENT):
            return content
        content = decoded(content.removeprefix(_LIST_CONTENT))
    if isinstance(content, list):
        return "\n".join(filter(None, map(_part_text, content)))
    if isinstance(content, dict):
        return _part_text(content) if "type" in content else json.dumps(content, ensure_ascii=False)
    return "" if content is None else str(content)


def _part_text(part: object) -> str:
    return part if isinstance(part, str) else text_at(part, "text")
