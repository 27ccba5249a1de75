// Keeping the keyboard's place when what had the focus goes away.
import { useEffect, useRef } from "./common/sdk.js";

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
