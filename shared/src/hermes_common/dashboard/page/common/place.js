// Where in a tab the person is. It is kept after the address's #, so that reloading and Back work.
import { useSyncExternalStore } from "./sdk.js";

/** @typedef {Record<string, string>} Place */

/** @param {() => void} changed */
function followAddress(changed) {
  window.addEventListener("hashchange", changed);
  return () => window.removeEventListener("hashchange", changed);
}

/** @returns {Partial<Place>} */
export function usePlace() {
  const hash = useSyncExternalStore(followAddress, () => window.location.hash);
  return Object.fromEntries(new URLSearchParams(hash.slice(1)));
}

/** @param {Place} place */
export function linkTo(place) {
  return `#${new URLSearchParams(place)}`;
}

/** @param {Place} place */
export function goTo(place) {
  window.location.hash = linkTo(place);
}

/** The one chosen in the sidebar, or "" for the dashboard's own. */
export function chosenProfile() {
  return new URLSearchParams(window.location.search).get("profile") ?? "";
}

/** @param {string} sessionId */
export function linkToChat(sessionId) {
  const query = new URLSearchParams({ resume: sessionId });
  if (chosenProfile()) {
    query.set("profile", chosenProfile());
  }
  return `${window.__HERMES_BASE_PATH__ ?? ""}/chat?${query}`;
}
