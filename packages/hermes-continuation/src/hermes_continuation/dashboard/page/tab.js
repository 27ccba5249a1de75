// The Handoffs tab.

import { pageIn, useAddress } from "./common/address.js";
import { useFocusOnChange, useLanding } from "./common/focus.js";
import { Frame } from "./common/frame.js";
import { h } from "./common/sdk.js";
import { NewHandoff } from "./create.js";
import { PacketList } from "./list.js";
import { PacketPage } from "./packet.js";
import { PLUGIN } from "./server.js";

export default function Tab() {
  const address = useAddress();
  const { packet = "", view = "", place = "" } = address;
  const page = pageIn(address);
  const top = useLanding();
  useFocusOnChange(top.ref, `${packet} ${view} ${page}`);

  function shown() {
    if (packet) {
      return h(PacketPage, { key: packet, id: packet, isNew: view === "created" });
    }
    return view === "new" ? h(NewHandoff, { page }) : h(PacketList, { place, page });
  }

  const body = h("div", top.props, shown());
  return h(Frame, { plugin: PLUGIN }, body);
}
