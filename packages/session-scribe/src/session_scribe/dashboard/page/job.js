// How far an audit has got, or how it ended.
import { Action, Failure } from "./common/parts.js";
import { Fragment, h } from "./common/sdk.js";
import { count, moment } from "./common/words.js";

/** @import { AuditTally, JobReport, Progress } from "./routes.d.ts" */

/** @param {JobReport | null | undefined} job */
export function isActive(job) {
  return job?.state === "running" || job?.state === "stopping";
}

/** @param {{job: JobReport | null, stop: () => void}} props */
export function Job({ job, stop }) {
  const lines = job ? linesAbout(job) : [];
  const paragraphs = lines.filter(Boolean).map((line) => h("p", { key: line }, line));
  return h(
    Fragment,
    null,
    h("div", { role: "status", className: "titles-lines" }, paragraphs),
    job && isActive(job) && h(Running, { job, stop }),
    h(Failure, { text: job?.failure ?? "" }),
  );
}

/** @param {{job: JobReport, stop: () => void}} props */
function Running({ job, stop }) {
  const { done, total } = job.progress;
  return h(
    Fragment,
    null,
    h("progress", { className: "titles-progress", "aria-label": "Audit", value: done, max: total || 1 }),
    h(
      "div",
      { className: "hs-row" },
      h(Action, { disabled: job.state === "stopping", onClick: stop }, "Stop"),
      h("span", { className: "hs-quiet" }, "It goes on if you leave this page."),
    ),
  );
}

/** @param {JobReport} job */
function linesAbout(job) {
  const { state, progress, tally } = job;
  if (state === "running") {
    return [step(job)];
  }
  if (state === "stopping") {
    return ["Stopping, once the work under way is done…"];
  }
  if (!tally) {
    return [];
  }
  const checked = count(tally.checked, "session");
  const when = moment(job.ended_at);
  if (state === "stopped" && progress.phase === "checking") {
    return [`Stopped ${when}, after checking ${checked}. That run proposed nothing.`];
  }
  const ending =
    state === "stopped"
      ? `Stopped ${when}. What it had proposed was kept, so the same audit does only what is left.`
      : `Finished ${when}. Checked ${checked}.`;
  return [ending, skipped(tally), ...tally.warnings];
}

/** @param {JobReport} job */
function step({ progress, use_model }) {
  if (progress.phase === "checking") {
    return `Step 1 of 2: checking titles${share(progress)}`;
  }
  if (progress.done === progress.total) {
    return "Step 2 of 2: making each title unique…";
  }
  return `Step 2 of 2: ${use_model ? "asking the model" : "choosing phrases"}${share(progress)}`;
}

/** @param {Progress} progress */
function share({ done, total }) {
  return total ? `, ${done.toLocaleString("en")} of ${total.toLocaleString("en")}` : "…";
}

/** @param {AuditTally} tally */
function skipped({ skipped, skipped_with_faults }) {
  if (skipped === 0) {
    return "";
  }
  const opening = `Skipped ${count(skipped, "title")} of unknown origin`;
  if (skipped_with_faults === 0) {
    return `${opening}, and saw nothing wrong there.`;
  }
  return `${opening}; ${skipped_with_faults.toLocaleString("en")} may need a better one. To review those, tick “Include titles of unknown origin” and start again.`;
}
