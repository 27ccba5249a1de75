// Numbers, times and short facts in words.

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {(string | false | null | undefined)[]} parts Those that are empty are left out. */
export function dotted(parts) {
  return parts.filter(Boolean).join(" · ");
}

/** @param {number} seconds */
export function timeSpent(seconds) {
  const minutes = Math.round(seconds / 60);
  if (minutes === 0 && seconds > 0) {
    return "under 1 min";
  }
  if (minutes < 60) {
    return `${minutes} min`;
  }
  const hours = `${Math.floor(minutes / 60)} h`;
  return minutes % 60 > 0 ? `${hours} ${minutes % 60} min` : hours;
}

/** @param {number} timestamp in seconds. It is shown in the browser's zone. */
export function moment(timestamp) {
  return new Date(timestamp * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** @param {string} date such as 2026-03-02 */
export function dayName(date) {
  const noon = new Date(`${date}T12:00`);
  return noon.toLocaleDateString(undefined, { weekday: "short", day: "numeric", month: "short" });
}
