"""The lists of a resume prompt that come from the tool record, and the agent's own answers."""

import os
import re
from dataclasses import dataclass

from hermes_common.base.git import NO_FOLDER
from hermes_common.base.text import clip, one_line, quoted

from .budget import BudgetedList
from .model import Packet
from .work_lines import job_lines, passed_lines, subagent_lines

_COMMIT_LINE = re.compile(r"\[(?P<branch>\S+) [0-9a-f]{7,}\]")
_CHANGES_NAMED = 40
_ENDING_CHARS = 60
_DESCRIPTION_CHARS = 200
_UNCOMMITTED_CHARS = 200


@dataclass(frozen=True)
class RecordLists:
    packet: Packet

    def failing_checks(self) -> BudgetedList:
        return BudgetedList("Failing checks", self.packet.verification.failing_gates, share=450)

    def unverified_checks(self) -> BudgetedList:
        return BudgetedList(
            "Checks not verified", self.packet.verification.not_run_gates, share=400, longest=260
        )

    def passed_checks(self) -> BudgetedList:
        return BudgetedList(
            "Checks that passed", passed_lines(self.packet.verification), share=300, longest=260
        )

    def claims(self) -> BudgetedList:
        lines = [f"{one_line(claim.claim)} ({claim.reason})" for claim in self.packet.unsupported_claims]
        return BudgetedList("Unsupported claims by the agent", lines, share=350)

    def actions(self) -> BudgetedList:
        lines = [f"{action.kind}: {one_line(action.text)}" for action in self.packet.actions]
        return BudgetedList("Already made or sent (don't repeat)", lines, share=500, longest=150)

    def subagents(self) -> BudgetedList:
        return BudgetedList("Subagents", subagent_lines(self.packet), share=250, longest=200)

    def jobs(self) -> BudgetedList:
        return BudgetedList("Background jobs", job_lines(self.packet), share=300, longest=200)

    def skills(self) -> BudgetedList:
        agent = self.packet.session.agent if self.packet.session else ""
        note = (
            f"{one_line(agent)}'s, which you may not have" if agent else "load one again if the work needs it"
        )
        return BudgetedList(f"Skills used ({note})", self.packet.skills, share=200)

    def attachments(self) -> BudgetedList:
        lines = [
            f"{one_line(attached.name)} {clip(one_line(attached.description), _DESCRIPTION_CHARS)}".strip()
            for attached in self.packet.attachments
        ]
        return BudgetedList("What the user attached", lines, share=500, longest=620)

    def files(self) -> BudgetedList:
        uncommitted = {change.path for change in self.packet.repo.changed_files}
        lines = []
        for file in self.packet.files_changed:
            name = self._relative(file.path)
            if file.action == "removed":
                lines.append(f"{name} (removed)")
            else:
                lines.append(f"{name} (uncommitted)" if name in uncommitted else name)
        return BudgetedList("Files the agent changed", lines, share=600)

    def repository(self) -> BudgetedList:
        return BudgetedList.from_the_top("Repo State", self._repository_lines(), share=400)

    def references(self) -> BudgetedList:
        consulted = self.packet.consulted
        return BudgetedList("Consulted", [*map(self._relative, consulted.files), *consulted.urls], share=250)

    def last_answer(self) -> BudgetedList:
        answer = self.packet.last_answer or ""
        heading = "The agent's last answer"
        if self.packet.user_spoke_last:
            heading += " (from before the user's latest message)"
        elif any(line.endswith(quoted(answer)) for line in self.packet.open_turn):
            answer = ""
        return BudgetedList.from_the_top(heading, [answer], share=700, longest=1500)

    def open_turn(self, share: int) -> BudgetedList:
        heading = "The last turn, which has no answer yet: the agent's latest steps, in order"
        return BudgetedList(heading, self.packet.open_turn, share=share, gapless=True)

    def earlier_answers(self) -> BudgetedList:
        """Less those that stand elsewhere, as what a bare reply answered."""
        elsewhere = {quote.answers[-_ENDING_CHARS:] for quote in self.packet.user_words if quote.answers}
        answers = dict.fromkeys(answer.text for answer in self.packet.earlier_answers)
        lines = [
            text
            for text in answers
            if text != self.packet.last_answer and not text.endswith(tuple(elsewhere))
        ]
        return BudgetedList("Earlier answers (the agent's own account)", lines, share=300, longest=1200)

    def _repository_lines(self) -> list[str]:
        repo = self.packet.repo
        if not repo.git_available:
            return [f"{repo.path} ({repo.problem})", self._not_committed()] if repo.path else []
        facts = [
            repo.path,
            f"branch {repo.branch}" if repo.branch else "detached HEAD",
            f"at {repo.head}" if repo.head else "no commits",
        ]
        if repo.operation:
            facts.append(f"in the middle of a {repo.operation}")
        if (branch := self._branch_of_last_commit()) and repo.branch and branch != repo.branch:
            facts.append(f"but the agent's last commit was on {one_line(branch)}")
        if not repo.changed_files:
            return [", ".join(facts), "No uncommitted changes"]
        agents = {self._relative(file.path) for file in self.packet.files_changed}
        others = [change for change in repo.changed_files if change.path not in agents]
        named = ", ".join(f"{change.status} {one_line(change.path)}" for change in others[:_CHANGES_NAMED])
        among = ", among them" if len(others) < len(repo.changed_files) else ""
        total = f"{repo.changed_files_total or len(repo.changed_files)} uncommitted"
        return [", ".join(facts), f"{total}{among}: {named}" if named else total]

    def _branch_of_last_commit(self) -> str:
        """As git printed it, or "" after a quiet commit."""
        commits = [action.text for action in self.packet.actions if action.kind == "commit"]
        printed = _COMMIT_LINE.match(commits[-1]) if commits else None
        return printed["branch"] if printed else ""

    def _not_committed(self) -> str:
        """Only for a folder that is missing. One that is here with no git has no commits to speak of."""
        names = ", ".join(map(self._relative, reversed(self.packet.changed_since_commit)))
        if not names or self.packet.repo.problem != NO_FOLDER:
            return ""
        return f"The record shows no commit after the agent changed: {clip(names, _UNCOMMITTED_CHARS)}"

    def _relative(self, path: str) -> str:
        project = self.packet.repo.path
        return one_line(path.removeprefix(project + os.sep) if project else path)
