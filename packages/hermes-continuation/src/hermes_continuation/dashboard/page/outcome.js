// What a button did, or why it couldn't.

import { useFocusOnChange } from "./common/focus.js";
import { Failure } from "./common/parts.js";
import { useAction } from "./common/requests.js";
import { Fragment, h, useRef, useState } from "./common/sdk.js";

/** The work gives a sentence to announce. With `takesFocus`, it is for buttons that go once they are used. */
export function useOutcome({ takesFocus = false } = {}) {
  const action = useAction();
  const [said, setSaid] = useState("");
  const line = useRef(/** @type {HTMLParagraphElement | null} */ (null));
  useFocusOnChange(line, takesFocus ? said : "");

  /** @param {() => Promise<string>} work */
  function run(work) {
    if (!action.busy) {
      setSaid("");
      action.run(async () => setSaid(await work()));
    }
  }

  const status = h("p", { ref: line, role: "status", tabIndex: -1, className: "handoffs-said" }, said);
  return { run, busy: action.busy, shown: h(Fragment, null, status, h(Failure, { text: action.failure })) };
}
