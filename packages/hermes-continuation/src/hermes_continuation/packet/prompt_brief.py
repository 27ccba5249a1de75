"""The lists that open a resume prompt: the goal, what is open, the rules and the rest of the brief."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..brief.finding import Finding, FindingKind, Quote, flat
from .brief_lines import MAY_HAVE_CHANGED, dated, dead_end_line, note_line, open_line, rule_line
from .budget import BudgetedList
from .model import Brief, Packet
from .sections.task import FILLERS, RECORDS_ADVICE

RULES_HEADING = "Rules in force"
_AGENTS_WORD = " (the agent's word)"
_RULE_CHARS = 1300


@dataclass(frozen=True)
class BriefLists:
    packet: Packet
    brief: Brief

    @property
    def goal_quote(self) -> Quote | None:
        """The message that stands in for a goal, where no one has stated or understood one."""
        goal = self._goal
        if goal is None or goal.by != "pattern":
            return None
        cited = (quote for quote in self.packet.user_words if (quote.message_id,) == goal.message_ids)
        return next((quote for quote in cited if quote.session_id == goal.session_id), None)

    def goal(self, quote: Quote | None) -> BudgetedList:
        """`quote` is `goal_quote`, as it may be shown."""
        goal = self._goal
        if goal and goal.by == "pattern":
            said = quote.text if quote else goal.text
            lines = [dated(goal, said)] if said else []
            heading = (
                "Latest request that led to work"
                if goal.weight
                else "A request of the user's, which may not be the goal"
            )
            return BudgetedList.from_the_top(heading, lines, share=700, longest=1500)
        heading = "Current Goal" + (MAY_HAVE_CHANGED if goal and not goal.in_force else "")
        return BudgetedList.from_the_top(heading, [self.packet.current_goal], share=600, longest=2000)

    def earlier_goal(self) -> BudgetedList:
        lines = [note_line(goal) for goal in self.packet.findings("goal")[:-1]]
        return BudgetedList("The goal before that", lines, share=300)

    def focus(self) -> BudgetedList:
        heading = "What the user said when handing off"
        return BudgetedList.from_the_top(heading, [self.brief.focus], share=2100, longest=2000)

    def open_items(self) -> BudgetedList:
        return BudgetedList.from_the_top(self._heading("Open", "open"), self._open_lines(), share=1300)

    def next_task(self) -> BudgetedList:
        task = self.packet.task_state.next_recommended_task
        listed = any(flat(line).endswith(f": {flat(task)}") for line in self._open_lines())
        superfluous = task in FILLERS or (task.startswith(RECORDS_ADVICE) and not self.brief.unread)
        lines = [] if listed or superfluous else [task]
        return BudgetedList.from_the_top("Next Recommended Task", lines, share=400, longest=1000)

    def rules(self) -> BudgetedList:
        lines = [rule_line(rule) for rule in self.packet.rules_in_force if not rule.is_boundary]
        return BudgetedList(RULES_HEADING, lines, share=4500, longest=_RULE_CHARS, whole=True)

    def boundaries(self) -> BudgetedList:
        typed = [rule.text for rule in self.packet.rules_in_force if rule.is_boundary]
        others = (*typed, *self.brief.agent_said)
        documented = [text for text in self.packet.task_state.do_not_touch if text not in others]
        lines = [*typed, *(f"{text} (from the project's documents)" for text in documented)]
        return BudgetedList.from_the_top("Do Not Touch", lines, share=1500, longest=_RULE_CHARS)

    def plan(self) -> BudgetedList:
        plans = self.packet.findings("plan")[-1:]
        as_approved = plans and plans[0].by == "pattern"
        heading = (
            "Approved plan (some of it may be done)"
            if as_approved
            else self._heading("Approved plan", "plan")
        )
        return BudgetedList(
            heading, [note_line(plan) for plan in plans], share=600 if as_approved else 1600, longest=1500
        )

    def decisions(self) -> BudgetedList:
        lines = [note_line(note) for note in self.packet.findings("decision")]
        return BudgetedList(self._heading("Decisions", "decision"), lines, share=900)

    def facts(self) -> BudgetedList:
        lines = [note_line(note) for note in self.packet.findings("fact")]
        return BudgetedList(self._heading("Facts", "fact"), lines, share=900)

    def dead_ends(self) -> BudgetedList:
        goal = self.goal_quote
        ends = [end for end in self.packet.findings("dead_end") if not (goal and end.text in goal.text)]
        guessed = any(end.by == "pattern" for end in ends)
        heading = "Possible dead ends (found by their wording)" if guessed else "Dead ends"
        lines = [dead_end_line(end, self.packet.session_id) for end in ends]
        return BudgetedList(heading, lines, share=400 if guessed else 700)

    def finished_work(self) -> BudgetedList:
        return BudgetedList(
            "Completed Work",
            [self._marked(text) for text in self.packet.task_state.completed_work],
            share=300,
        )

    @property
    def _goal(self) -> Finding | None:
        goals = self.packet.findings("goal")
        return goals[-1] if goals else None

    def _heading(self, name: str, kind: FindingKind) -> str:
        in_doubt = any(not finding.in_force for finding in self.packet.findings(kind))
        return name + MAY_HAVE_CHANGED if in_doubt else name

    def _marked(self, text: str) -> str:
        return text + _AGENTS_WORD if text in self.brief.agent_said else text

    def _open_lines(self) -> Iterator[str]:
        task = self.packet.task_state
        todos = self.packet.findings("todo")
        yield from map(open_line, self.packet.findings("open"))
        yield from (f"Blocked: {self._marked(text)}" for text in task.known_blockers)
        if task.in_progress and task.in_progress != "; ".join(self.packet.todos.in_progress):
            yield f"In progress: {self._marked(task.in_progress)}"
        for todo in todos:
            begun = ", begun" if todo.text in self.packet.todos.in_progress else ""
            listed = f" of {todo.date}" if todo.date else ""
            yield f"The agent's to-do{listed}{begun}: {todo.text}"
        for text in task.do_not_touch:
            if text in self.brief.agent_said:
                yield f"The agent meant to leave alone: {text}"
