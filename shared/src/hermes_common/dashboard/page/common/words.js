// Numbers and times in words.

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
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
