/** The list of the classes that this browser has the key to. */

import { element, newButton, one, setText } from "../../core/dom.js";
import { call } from "../../core/server.js";
import { forget, hasExpired, seats } from "../../storage/seats.js";
import { isGone } from "../room.js";
import { codeElement } from "./invitation.js";

/** @import { Seat } from "../../storage/seats.js" */

const DAY_SECONDS = 24 * 3600;

/** Rejects unless the server has the class and the key is its teacher's. @param {Seat} seat */
export const progressIn = ({ code, token }) =>
  call(`rooms/${code}/progress`, { headers: { Authorization: `Bearer ${token}` } });

/** @param {Seat} seat @param {(seat: Seat) => void} open */
function row(seat, open) {
  const about = element("span", { class: "hint" });
  const opener = Object.assign(
    newButton("Open", "", () => open(seat)),
    { ariaLabel: `Open class ${seat.code}` },
  );
  const item = element("li", {}, codeElement(seat.code), about, opener);
  function remove() {
    forget(seat);
    listClasses(open);
  }
  progressIn(seat).then(
    ({ joined, news }) => {
      const started = new Date(1000 * (news.expires - DAY_SECONDS * one(".own-classes").dataset.days));
      const when = started.toLocaleString("en-GB", {
        day: "numeric",
        month: "short",
        hour: "2-digit",
        minute: "2-digit",
      });
      setText(about, `Started ${when}. ${joined} joined.`);
    },
    (error) => {
      if (!isGone(error)) return;
      if (hasExpired(seat)) return remove();
      setText(about, "Ended, or not on this server.");
      opener.replaceWith(newButton("Remove", "quiet", remove));
    },
  );
  return item;
}

/** @param {(seat: Seat) => void} open */
export function listClasses(open) {
  const own = seats("teacher");
  one(".own-classes").hidden = !own.length;
  one(".own-classes ul").replaceChildren(...own.map((seat) => row(seat, open)));
}
