"""The agent's to-do list, as it last stood."""

from collections.abc import Iterable
from dataclasses import dataclass

from hermes_common.conversation.steps import Step, Todo, TodoUpdate


@dataclass(frozen=True, kw_only=True)
class TodoList:
    completed: tuple[str, ...] = ()
    in_progress: tuple[str, ...] = ()
    pending: tuple[str, ...] = ()
    cancelled: tuple[str, ...] = ()

    @property
    def is_empty(self) -> bool:
        return self == TodoList()


def todo_list(steps: Iterable[Step]) -> TodoList:
    items: dict[str, Todo] = {}
    for step in steps:
        if step.failed or not isinstance(step.deed, TodoUpdate):
            continue
        if step.deed.replaces_list:
            items.clear()
        for item in step.deed.items:
            items[item.id] = _updated(items.get(item.id, item), item)

    def texts(state: str) -> tuple[str, ...]:
        return tuple(item.text or "" for item in items.values() if item.state == state)

    return TodoList(
        completed=texts("completed"),
        in_progress=texts("in_progress"),
        pending=texts("pending"),
        cancelled=texts("cancelled"),
    )


def _updated(old: Todo, new: Todo) -> Todo:
    return Todo(new.id, old.text if new.text is None else new.text, new.state or old.state)
