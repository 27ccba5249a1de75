// A request's progress, as state.
import { useCallback, useEffect, useState } from "./sdk.js";

/**
 * @template T
 * @typedef {object} Loading
 * @property {T | undefined} value the last reply, which stays while a newer one is awaited
 * @property {string} failure
 * @property {boolean} busy
 * @property {() => void} reload
 */

/**
 * Load now, and again whenever one of `inputs` changes. A reply that comes too late is dropped.
 * @template T
 * @param {() => Promise<T>} load
 * @param {unknown[]} inputs
 * @returns {Loading<T>}
 */
export function useLoaded(load, inputs) {
  const [value, setValue] = useState(/** @type {T | undefined} */ (undefined));
  const [failure, setFailure] = useState("");
  const [busy, setBusy] = useState(true);
  const [round, setRound] = useState(0);
  useEffect(() => {
    let wanted = true;
    setBusy(true);
    load()
      .then((reply) => {
        if (wanted) {
          setValue(reply);
          setFailure("");
        }
      })
      .catch((error) => wanted && setFailure(error.message))
      .finally(() => wanted && setBusy(false));
    return () => {
      wanted = false;
    };
  }, [...inputs, round]);
  const reload = useCallback(() => setRound((last) => last + 1), []);
  return { value, failure, busy, reload };
}

/** For what a button does. `run` keeps a failure for showing, and doesn't throw. */
export function useAction() {
  const [failure, setFailure] = useState("");
  const [busy, setBusy] = useState(false);

  /** @param {() => Promise<unknown>} work */
  async function run(work) {
    setBusy(true);
    setFailure("");
    try {
      await work();
    } catch (error) {
      setFailure(/** @type {Error} */ (error).message);
    }
    setBusy(false);
  }

  return { run, failure, busy };
}
