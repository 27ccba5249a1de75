"""The user's active model, through `ctx.llm`."""

import ipaddress
from typing import Any
from urllib.parse import urlsplit

from ..config import dig
from ..llm import model_error
from . import runtime

_LOCAL_PROVIDERS = ("ollama", "lmstudio", "llamacpp", "vllm", "local")


class HostModel:
    """It follows the session's model inside hooks, and in threads that copy the hook's context."""

    def __init__(self, ctx: Any, task: str) -> None:
        self._ctx = ctx
        self._task = task

    @property
    def local(self) -> bool:
        from agent import auxiliary_client

        live = getattr(auxiliary_client, "_runtime_main_value", lambda _: "")
        if self._has_own_model() and self._takes_task():
            chosen = dig(runtime.config(), "auxiliary", self._task)
        elif live("provider"):
            chosen = {key: live(key) for key in ("provider", "base_url")}
        else:
            chosen = dig(runtime.config(), "model")
        return is_local(str(dig(chosen, "provider") or ""), str(dig(chosen, "base_url") or ""))

    def complete(self, prompt: str, *, max_tokens: int, timeout: float) -> str:
        task = {"task": self._task} if self._has_own_model() and self._takes_task() else {}
        try:
            reply = self._ctx.llm.complete(
                [{"role": "user", "content": prompt}],
                temperature=0.2,
                max_tokens=max_tokens,
                timeout=timeout,
                purpose=self._task,
                **task,
            )
        except Exception as error:
            raise model_error(error) from error
        return str(reply.text or "")

    def _has_own_model(self) -> bool:
        return bool(dig(runtime.config(), "auxiliary", self._task, "model"))

    def _takes_task(self) -> bool:
        """From 0.20, the user can pick a cheaper model for a plugin's calls."""
        import inspect

        return "task" in inspect.signature(self._ctx.llm.complete).parameters


def is_local(provider: str, base_url: str) -> bool:
    host = urlsplit(base_url).hostname or ""
    if not host:
        return provider.lower() in _LOCAL_PROVIDERS
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".local", ".internal", ".lan", ".localhost"))
