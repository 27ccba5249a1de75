// The Activity tab.

import { goTo, useAddress } from "./common/address.js";
import { Frame } from "./common/frame.js";
import { Choice, Empty, Section, Verbatim, whenLoaded } from "./common/parts.js";
import { useLoaded } from "./common/requests.js";
import { Fragment, h } from "./common/sdk.js";
import { count, timeSpent } from "./common/words.js";
import { HourMap } from "./map.js";
import { PLUGIN, server } from "./server.js";

/** @import { ActivityMap, PersonStatus } from "./routes.d.ts" */

const RANGES = { 7: "Week", 14: "2 weeks", 30: "Month", 90: "3 months", 366: "Year" };
const FIRST_RANGE = "14";

export default function Tab() {
  const { person = "", days = FIRST_RANGE } = useAddress();
  const status = useLoaded(() => server.get("standing", { person }), [person]);
  const range = days in RANGES ? days : FIRST_RANGE;
  const view = whenLoaded(status, (value) => h(Person, { key: value.person, status: value, days: range }));
  return h(Frame, { plugin: PLUGIN }, view);
}

/** @param {{status: PersonStatus, days: string}} props */
function Person({ status, days }) {
  const { person, people } = status;
  const map = useLoaded(() => server.get("activity", { person, days: Number(days) }), [person, days]);
  const names = Object.fromEntries(people.map((key) => [key, key === "local" ? "This machine" : key]));
  const who = h(Choice, {
    label: "Person",
    choices: names,
    chosen: person,
    choose: (chosen) => goTo({ person: chosen, days }),
  });
  const range = h(Choice, {
    label: "Range",
    choices: RANGES,
    chosen: days,
    choose: (chosen) => goTo({ person, days: chosen }),
  });
  return h(
    Fragment,
    null,
    people.length > 1 && who,
    h(Figures, { status, map: map.value }),
    h(
      Section,
      { title: "By day and hour", aside: range },
      whenLoaded(map, (value) => h(HourMap, value)),
    ),
    h(Section, { title: "The last note to the agent" }, lastNote(status.last_note)),
  );
}

/** @param {{status: PersonStatus, map: ActivityMap | undefined}} props */
function Figures({ status, map }) {
  const spoke = status.last_spoke ? `${status.label}; last spoke ${status.last_spoke}` : "no message yet";
  const activeDays = map?.days.filter((day) => day.active_seconds > 0).length;
  return h(
    "dl",
    { className: "activity-figures" },
    figure("Current gap", status.gap || "None", spoke),
    figure("Streak", map ? count(map.current_streak, "day") : "…", "in a row with a message"),
    figure(
      "Time spent",
      map ? timeSpent(map.active_seconds) : "…",
      map ? `on ${activeDays} of the last ${map.days.length} days` : "",
    ),
  );
}

/**
 * @param {string} name
 * @param {string} value
 * @param {string} remark
 */
function figure(name, value, remark) {
  return h(
    "div",
    null,
    h("dt", { className: "hs-quiet" }, name),
    h("dd", { className: "activity-value" }, value),
    h("dd", { className: "hs-quiet" }, remark),
  );
}

/** @param {string} text */
function lastNote(text) {
  if (!text) {
    return h(
      Empty,
      { title: "No note yet." },
      "The agent gets one with a session's first message, and after a gap.",
    );
  }
  return h(Verbatim, { label: "The note's text", text });
}
