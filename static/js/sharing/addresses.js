/** The address at which other people reach the site, for links, frames and a class's QR code. */

import { element } from "../core/dom.js";
import { post, ROOT } from "../core/server.js";
import { browserNotes } from "../storage/notes.js";

/** @typedef {{site: string, sites: string[], advice: string | null}} Addresses With `advice`, `site` works on this computer only. */

/** @returns {Promise<Addresses>} */
export async function findAddresses() {
  const { sites, advice } = await post("addresses", { site: ROOT.href });
  const chosen = sites.find((site) => site === browserNotes.get("site"));
  return { site: chosen ?? sites[0] ?? ROOT.href, sites, advice };
}

/** A menu for a computer that is on several networks. @param {Addresses} addresses @param {() => void} onChoice */
export function addressMenu({ site, sites }, onChoice) {
  const options = sites.map((each) => element("option", { value: each }, new URL(each).host));
  const menu = Object.assign(element("select", {}, ...options), { value: site });
  menu.addEventListener("change", () => {
    browserNotes.set("site", menu.value);
    onChoice();
  });
  const label = element(
    "label",
    { class: "other-addresses" },
    "If other people cannot open it, try another address",
    menu,
  );
  label.hidden = sites.length < 2;
  return label;
}
