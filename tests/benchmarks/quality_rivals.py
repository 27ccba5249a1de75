"""What a successor could be given in place of our brief: the transcript's end, or Hermes' own summary."""

import json
from collections import defaultdict
from pathlib import Path

from .histories import in_hermes

TAIL_CHARS = 8000
ROLES = {"person": "user", "task": "user", "agent": "assistant", "answer": "assistant", "summary": "user"}


def chat_messages(conversation):
    """As a chat API has them."""
    steps = defaultdict(list)
    for number, step in enumerate(conversation.own_steps):
        steps[step.message_id].append((f"call_{number}", step))
    messages = []
    for message in conversation.messages:
        made = steps[message.id]
        if message.kind in ROLES and (message.text or made):
            calls = [{"id": call_id, "function": _function(step)} for call_id, step in made]
            messages.append({"role": ROLES[message.kind], "content": message.text, "tool_calls": calls})
            messages += [
                {"role": "tool", "tool_call_id": call_id, "content": step.output} for call_id, step in made
            ]
    return messages


def _function(step):
    return {"name": step.tool, "arguments": json.dumps({"input": step.arguments}, ensure_ascii=False)}


def transcript_end(conversation):
    lines = []
    for message in chat_messages(conversation):
        if message["content"]:
            lines.append(f"{message['role'].capitalize()}: {message['content']}")
        for call in message.get("tool_calls", ()):
            lines.append(f"Assistant calls {call['function']['name']}: {call['function']['arguments']}")
    return "\n\n".join(lines)[-TAIL_CHARS:]


def hermes_summary(hermes, conversation, model):
    """Of the whole conversation, without the opening that tells a model not to act on it."""
    given = hermes.project / "conversation.json"

    def compress(reply):
        given.write_text(json.dumps({"messages": chat_messages(conversation), "reply": reply}))
        return in_hermes(hermes, Path(__file__).with_name("compaction_summary.py"), given)

    request = compress("No reply yet.")["request"]
    return compress(model.reply_to(request))["summary"]
