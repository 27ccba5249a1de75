"""Handoff packets: building, rendering, storing and reading them."""

from typing import Any

Packet = dict[str, Any]  # as `packet.schema.json` describes
