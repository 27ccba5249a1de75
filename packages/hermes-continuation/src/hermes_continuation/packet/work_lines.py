"""Subagents and background jobs, a line each. Those still running come last, where a list is kept longest."""

from hermes_common.base.text import one_line

from .model import Job, Packet


def subagent_lines(packet: Packet) -> list[str]:
    subagents = sorted(packet.subagents, key=lambda subagent: subagent.state == "running")
    return [f"{subagent.state}: {one_line(subagent.goal)}" for subagent in subagents]


def job_lines(packet: Packet) -> list[str]:
    jobs = sorted(packet.jobs, key=lambda job: job.state == "running")
    return [f"{_standing(job)}: {one_line(job.command)}" for job in jobs]


def _standing(job: Job) -> str:
    if job.state == "running" and job.handle:
        return f"running as {one_line(job.handle)}"
    return f"{job.state} (exit {job.exit_code})" if job.exit_code else job.state
