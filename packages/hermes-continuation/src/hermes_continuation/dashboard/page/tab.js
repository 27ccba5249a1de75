// The Handoffs tab.
import { Frame } from "./common/frame.js";
import { usePlace } from "./common/place.js";
import { h, useRef } from "./common/sdk.js";
import { NewHandoff } from "./create.js";
import { useFocusOnChange } from "./focus.js";
import { PacketList } from "./list.js";
import { PacketPage } from "./packet.js";
import { PLUGIN } from "./server.js";

export default function Tab() {
  const { packet = "", view = "", place = "", page = "1" } = usePlace();
  const top = useRef(/** @type {HTMLDivElement | null} */ (null));
  useFocusOnChange(top, `${packet} ${view} ${page}`);
  const number = Math.max(Number.parseInt(page, 10) || 1, 1);

  function shown() {
    if (packet) {
      return h(PacketPage, { key: packet, id: packet, isNew: view === "created" });
    }
    return view === "new" ? h(NewHandoff, { page: number }) : h(PacketList, { place, page: number });
  }

  const body = h("div", { ref: top, tabIndex: -1, className: "hs-stack handoffs-view" }, shown());
  return h(Frame, { plugin: PLUGIN }, body);
}
