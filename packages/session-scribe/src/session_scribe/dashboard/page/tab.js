// The Titles tab.
import { AuditView } from "./audit.js";
import { Frame } from "./common/frame.js";
import { Choice } from "./common/parts.js";
import { goTo, usePlace } from "./common/place.js";
import { h } from "./common/sdk.js";
import { RecapView } from "./recap.js";
import { SearchView } from "./search.js";
import { PLUGIN } from "./server.js";

const VIEWS = { review: "Review", search: "Search", recap: "Recap" };

export default function Tab() {
  const place = usePlace();
  const view = place.view && Object.hasOwn(VIEWS, place.view) ? place.view : "review";
  const page = Math.max(Number.parseInt(place.page ?? "", 10) || 1, 1);
  const { words = "", since = "" } = place;
  return h(
    Frame,
    { plugin: PLUGIN },
    h(Choice, { label: "View", choices: VIEWS, chosen: view, choose: (chosen) => goTo({ view: chosen }) }),
    view === "review" && h(AuditView, { page }),
    view === "search" && h(SearchView, { words, since, page }),
    view === "recap" && h(RecapView, { since, page }),
  );
}
