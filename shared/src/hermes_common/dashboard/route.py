"""How a plugin declares what its tab can ask for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar, cast

from ..base.records import Record
from ..conversation.caller import Caller
from ..conversation.completer import Completer
from ..profile.profile import Profile
from ..profile.settings import S

Asked = TypeVar("Asked", bound=Record)
Method = Literal["GET", "POST"]


@dataclass(frozen=True)
class Nothing:
    """What a route that takes no arguments is asked."""


@dataclass(frozen=True)
class Visit(Generic[S]):
    profile: Profile[S]  # the one chosen in the dashboard
    model: Completer

    @property
    def caller(self) -> Caller:
        """Whoever has the dashboard's token is the owner."""
        return Caller()


@dataclass(frozen=True, kw_only=True)
class Route(Generic[S]):
    """Made by `reads` or `writes`."""

    method: Method
    path: str
    asked: type[Record]
    handler: Callable[[Visit[S], Record], Record]


def reads(path: str, handler: Callable[[Visit[S], Asked], Record], asked: type[Asked]) -> Route[S]:
    """A GET, which stores nothing and calls no model. Its arguments come in the query."""
    return _route("GET", path, handler, asked)


def writes(path: str, handler: Callable[[Visit[S], Asked], Record], asked: type[Asked]) -> Route[S]:
    """A POST. Its arguments come as JSON."""
    return _route("POST", path, handler, asked)


def _route(
    method: Method, path: str, handler: Callable[[Visit[S], Asked], Record], asked: type[Asked]
) -> Route[S]:
    widened = cast("Callable[[Visit[S], Record], Record]", handler)  # it is only ever given an `asked`
    return Route(method=method, path=path, asked=asked, handler=widened)
