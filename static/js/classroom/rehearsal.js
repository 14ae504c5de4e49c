/** Removes a student and their answers. A teacher who has practised as a student needs this before the real class. */

import { newButton } from "../core/dom.js";
import { call, causeOf, isRefusal } from "../core/server.js";
import { forget, stored } from "../storage/memberships.js";

/** @import { Membership } from "../storage/memberships.js" */

/** @param {Membership} student */
export async function removeStudent(student) {
  const headers = { Authorization: `Bearer ${student.token}` };
  await call("DELETE", `rooms/${student.code}/participants/me`, { headers }).catch((error) => {
    if (!isRefusal(error, "not_allowed", "no_room")) throw error;
  });
  forget(student);
}

/** It shows only if this browser has also joined the class as a student. @param {import("./room.js").Room} room @param {AbortSignal} signal */
export function rehearsalButton(room, signal) {
  const student = () => stored({ role: "student", code: room.membership.code });
  const button = newButton("Remove my rehearsal", "quiet", async () => {
    const rehearsing = student();
    const question =
      "Remove the student who joined from this browser, and that student’s answers? All others are kept.";
    if (!rehearsing || !confirm(question)) return;
    await removeStudent(rehearsing).catch((error) => room.report(causeOf(error), true));
    room.notify();
  });
  button.hidden = true;
  room.watch(() => button.toggleAttribute("hidden", !student()), signal);
  return button;
}
