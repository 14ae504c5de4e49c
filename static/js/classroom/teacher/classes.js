/** The list of the classes that this browser has the key to. */

import { element, newButton, one, setText } from "../../core/dom.js";
import { dayAndTime } from "../../core/numbers.js";
import { call } from "../../core/server.js";
import { forget, hasExpired, memberships } from "../../storage/memberships.js";
import { codeElement } from "../bar.js";
import { isGone } from "../room.js";

/** @import { Membership } from "../../storage/memberships.js" */

const DAY_SECONDS = 24 * 3600;

/** Rejects unless the server has the class and the key is its teacher's. @param {Membership} membership */
export const progressIn = ({ code, token }) =>
  call("GET", `rooms/${code}/progress`, { headers: { Authorization: `Bearer ${token}` } });

/** @param {Membership} membership @param {(membership: Membership) => void} open */
function row(membership, open) {
  const about = element("span", { class: "hint" });
  const opener = Object.assign(
    newButton("Open", "", () => open(membership)),
    { ariaLabel: `Open class ${membership.code}` },
  );
  const item = element("li", {}, codeElement(membership.code), about, opener);
  function remove() {
    forget(membership);
    listClasses(open);
  }
  progressIn(membership).then(
    ({ joined, news }) => {
      const lifetime = DAY_SECONDS * Number(one(".own-classes").dataset.days);
      const when = dayAndTime(1000 * (news.expires - lifetime));
      setText(about, `Started ${when}. ${joined} joined.`);
    },
    (error) => {
      if (!isGone(error)) return;
      if (hasExpired(membership)) return remove();
      setText(about, "This class has ended, or is on another server.");
      opener.replaceWith(newButton("Remove", "quiet", remove));
    },
  );
  return item;
}

/** @param {(membership: Membership) => void} open */
export function listClasses(open) {
  const own = memberships("teacher");
  one(".own-classes").hidden = !own.length;
  one(".own-classes ul").replaceChildren(...own.map((membership) => row(membership, open)));
}
