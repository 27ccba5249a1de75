// The map: a row for each day, a cell for each hour.
import { Empty } from "./common/parts.js";
import { Fragment, h } from "./common/sdk.js";
import { dayName, timeSpent } from "./common/words.js";

/** @import { ActivityMap, MapDay } from "./routes.d.ts" */

const HOUR_LABELS = ["00", "06", "12", "18"];
const SHADES = [
  { most: 0, name: "none" },
  { most: 10, name: "up to 10 min" },
  { most: 30, name: "up to 30 min" },
  { most: Number.POSITIVE_INFINITY, name: "more" },
];

/** @param {ActivityMap} map */
export function HourMap({ days, zone }) {
  if (!days.some((day) => day.active_seconds > 0)) {
    const advice = "Choose a longer range, or send Hermes a message and come back.";
    return h(Empty, { title: `No activity in the last ${days.length} days.` }, advice);
  }
  const hours = HOUR_LABELS.map((hour) => h("span", { key: hour }, hour));
  const heading = h(
    "div",
    { className: "activity-day hs-quiet", "aria-hidden": true },
    h("span", null, zone),
    h("div", { className: "activity-labels" }, hours),
  );
  const rows = days.map((day) => h(Day, { key: day.date, ...day }));
  const scrolled = { className: "activity-map", role: "group", "aria-label": "Days", tabIndex: 0 };
  return h(Fragment, null, h("div", null, heading, h("div", scrolled, rows)), h(Legend));
}

/** @param {MapDay} day */
function Day({ date, minutes_by_hour, active_seconds }) {
  const spent = minutes_by_hour.map((minutes, hour) => `${Math.ceil(minutes)} min from ${hour}:00`);
  const cells = minutes_by_hour.map((minutes, hour) =>
    h("span", { key: spent[hour], "data-shade": shadeOf(minutes), title: spent[hour] }),
  );
  const inWords = spent.filter((_, hour) => minutes_by_hour[hour] > 0).join(", ") || "no activity";
  return h(
    "div",
    { className: "activity-day" },
    h("span", { className: "hs-quiet" }, dayName(date)),
    h("div", { className: "activity-hours", role: "img", "aria-label": inWords }, cells),
    h("span", { className: "activity-total hs-quiet" }, active_seconds > 0 && timeSpent(active_seconds)),
  );
}

function Legend() {
  const keys = SHADES.map(({ name }, shade) =>
    h("span", { key: name, className: "activity-key" }, h("span", { "data-shade": shade }), name),
  );
  return h("div", { className: "hs-row hs-quiet" }, keys);
}

/** @param {number} minutes */
function shadeOf(minutes) {
  return SHADES.findIndex((shade) => minutes <= shade.most);
}
