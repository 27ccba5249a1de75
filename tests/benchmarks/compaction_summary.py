"""Run inside Hermes: its compressor's request for a conversation, or with a reply, the summary that it keeps.

The argument is a JSON file with `messages` and `reply`.
"""

import json
import sys
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from agent import context_compressor

CONTEXT_TOKENS = 200_000
TODAY = datetime(
    2026, 1, 1, tzinfo=UTC
)  # the request names the date, and a recorded reply is for one request


def main():
    given = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    compressor = context_compressor.ContextCompressor(
        "scripted", quiet_mode=True, config_context_length=CONTEXT_TOKENS
    )
    messages, _ = compressor._prune_old_tool_results(
        given["messages"],
        protect_tail_count=compressor.protect_last_n,
        protect_tail_tokens=compressor.tail_token_budget,
    )
    reply = SimpleNamespace(choices=[SimpleNamespace(message={"content": given["reply"]})])
    with (
        mock.patch.object(context_compressor, "call_llm", return_value=reply) as call,
        mock.patch("hermes_time.now", return_value=TODAY),
    ):
        summary = compressor._generate_summary(messages)
    request = call.call_args.kwargs["messages"][0]["content"]
    print(json.dumps({"request": request, "summary": compressor._strip_summary_prefix(summary)}))


if __name__ == "__main__":
    main()
