// What the tab's views share.
import { Pager } from "./common/parts.js";
import { linkToChat } from "./common/place.js";
import { Fragment, h, useRef } from "./common/sdk.js";

/** @typedef {import("react").ReactNode} Content */

export const UNTITLED = "Untitled";

/** @param {{id: string, children?: Content}} props */
export function ChatLink({ id, children }) {
  return h("a", { href: linkToChat(id) }, children);
}

/** @param {(string | false | null)[]} parts Those that are empty are left out. */
export function dotted(parts) {
  return parts.filter(Boolean).join(" · ");
}

/** A place to send the focus when the control that had it goes away. */
export function useLanding() {
  const ref = useRef(/** @type {HTMLDivElement | null} */ (null));
  return {
    props: { ref, tabIndex: -1, className: "titles-landing hs-stack" },
    focus: () => ref.current?.focus(),
  };
}

/**
 * Turning a page brings the focus, and so the view, back to the top of the list.
 * @param {{page: number, hasMore: boolean, turnTo: (page: number) => void, children?: Content}} props
 */
export function Paged({ page, hasMore, turnTo, children }) {
  const top = useLanding();

  /** @param {number} wanted */
  function turn(wanted) {
    turnTo(wanted);
    top.props.ref.current?.scrollIntoView();
    top.focus();
  }

  return h(Fragment, null, h("div", top.props, children), h(Pager, { page, hasMore, turnTo: turn }));
}
