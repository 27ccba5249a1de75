// Keeping the keyboard's place when what had the focus goes away.
import { useEffect, useRef } from "./sdk.js";

/** Somewhere to send the focus. Its `props` are for a div. */
export function useLanding() {
  const ref = useRef(/** @type {HTMLDivElement | null} */ (null));
  return {
    ref,
    props: { ref, tabIndex: -1, className: "hs-landing hs-stack" },
    focus: () => ref.current?.focus(),
  };
}

/**
 * @param {import("react").RefObject<HTMLElement | null>} target
 * @param {string} value it isn't focused at first, nor when this becomes empty
 */
export function useFocusOnChange(target, value) {
  const last = useRef(value);
  useEffect(() => {
    if (value && value !== last.current) {
      target.current?.focus();
    }
    last.current = value;
  }, [target, value]);
}
