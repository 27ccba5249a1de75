// A packet's rules, and correcting them.
import { Action, Section } from "./common/parts.js";
import { h, Input, useId, useState } from "./common/sdk.js";
import { Lines, OnRequest } from "./line.js";
import { useOutcome } from "./outcome.js";
import { server } from "./server.js";

/** @import { BriefLine, PacketView, ShownBrief } from "./routes.d.ts" */

const READ_ONLY = "This packet waits for no session, so its rules can't be changed.";

/** @param {{view: PacketView, brief: ShownBrief, changed: (view: PacketView) => void}} props */
export function Rules({ view, brief, changed }) {
  const { id } = view.summary;
  const outcome = useOutcome({ takesFocus: true });

  /** @param {BriefLine} rule */
  async function drop(rule) {
    changed(await server.post("drop-rule", { packet_id: id, line_id: rule.id }));
    return `Dropped: ${rule.text}`;
  }

  /** @param {BriefLine} rule */
  function control(rule) {
    const onClick = () => outcome.run(() => drop(rule));
    return view.can_be_amended && h(Action, { "aria-label": `Drop ${rule.text}`, onClick }, "Drop");
  }

  /** @param {string} status */
  const having = (status) => brief.lines.filter((line) => line.part === "rule" && line.status === status);

  /** @type {(heading: string, lines: BriefLine[]) => import("react").ReactNode} */
  const group = (heading, lines) =>
    lines.length > 0 &&
    h("section", null, h("h4", { className: "handoffs-heading" }, heading), h(Lines, { id, lines, control }));

  const ended = having("ended");
  return h(
    Section,
    { title: "Rules" },
    group("In force", having("in_force")) || h("p", { className: "hs-quiet" }, "No rule is in force."),
    group("Possible, and not binding", having("possible")),
    h(OnRequest, { name: "Ended rules", size: ended.length }, h(Lines, { id, lines: ended })),
    outcome.shown,
    view.can_be_amended ? h(NewRule, { id, changed }) : h("p", { className: "hs-quiet" }, READ_ONLY),
  );
}

/** @param {{id: string, changed: (view: PacketView) => void}} props */
function NewRule({ id, changed }) {
  const [text, setText] = useState("");
  const outcome = useOutcome();
  const field = useId();

  /** @param {import("react").SyntheticEvent} event */
  function onSubmit(event) {
    event.preventDefault();
    outcome.run(async () => {
      changed(await server.post("add-rule", { packet_id: id, text }));
      setText((typed) => (typed === text ? "" : typed));
      return "The rule was added.";
    });
  }

  return h(
    "form",
    { onSubmit, className: "handoffs-form" },
    h("label", { htmlFor: field, className: "hs-quiet" }, "New rule"),
    h(
      "div",
      { className: "handoffs-option" },
      h(Input, {
        id: field,
        value: text,
        autoComplete: "off",
        onChange: (event) => setText(event.target.value),
      }),
      h(Action, { type: "submit" }, "Add"),
    ),
    outcome.shown,
  );
}
