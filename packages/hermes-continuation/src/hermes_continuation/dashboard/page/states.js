// A packet's state and place, in words.
import { Tag } from "./common/parts.js";
import { h } from "./common/sdk.js";

/** @import { Tone } from "./common/hermes.d.ts" */
/** @import { PacketSummary, Whereabouts } from "./routes.d.ts" */

/** @type {Record<PacketSummary["standing"], {name: string, tone: Tone, means: string}>} */
const STATES = {
  waiting: { name: "Waiting", tone: "warning", means: "It waits for 24 hours after it was written." },
  assigned: {
    name: "On its way",
    tone: "warning",
    means: "A session has taken it, and has had no reply yet.",
  },
  received: { name: "Delivered", tone: "success", means: "A session has received it." },
  replaced: { name: "Replaced", tone: "outline", means: "No session will get it unasked." },
  withdrawn: { name: "Withdrawn", tone: "outline", means: "No session will get it unasked." },
  expired: { name: "Expired", tone: "outline", means: "No session took it within 24 hours." },
  auto_resume_off: {
    name: "On request",
    tone: "outline",
    means: "No session will get it unasked while auto_resume or the plugin is off.",
  },
  edited: {
    name: "Edited",
    tone: "outline",
    means: "Its file was changed, so no session will get it unasked.",
  },
  file_only: { name: "On request", tone: "outline", means: "No session will get it unasked." },
};

/** @param {PacketSummary} packet */
export function StateTags({ standing, file }) {
  const { name, tone } = STATES[standing];
  const fault = file !== "sound" && h(Tag, { tone: "destructive" }, `File ${file}`);
  return h("span", { className: "handoffs-tags" }, h(Tag, { tone }, name), fault);
}

/** @param {PacketSummary} packet */
export function stateInWords({ standing, where }) {
  const { means } = STATES[standing];
  return standing === "waiting" ? `The next new session in this ${where.kind} gets it. ${means}` : means;
}

/** @param {Whereabouts} where */
export function placeName({ kind, name }) {
  return kind === "chat" ? `Chat ${name}` : name;
}
