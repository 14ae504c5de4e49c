/** What lectures are made from, and what their items are called. */

import { call } from "../core/server.js";

/** @import { Reply } from "../types.js" */

/** @typedef {Reply<"GET", "lectures/catalogue">} Catalogue */
/** @typedef {Reply<"POST", "lectures/open">} Lecture As a file or a link holds it. */
/** @typedef {Lecture["items"][number]} Item */

export const NO_NOTES = { notes: "", minutes: null };

/** @type {Catalogue | undefined} */
let fetched;

export async function catalogue() {
  fetched ??= await call("GET", "lectures/catalogue");
  return fetched;
}

/** @param {{title: string}} lecture */
export const titleOf = ({ title }) => title.trim() || "Untitled lecture";

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${Number(count.toFixed(1))} ${noun}${count === 1 ? "" : "s"}`;

/** Such as "12 items, 50 minutes". @param {Item[]} items */
export function lengthOf(items) {
  const minutes = items.reduce((sum, item) => sum + (item.minutes ?? 0), 0);
  return counted(items.length, "item") + (minutes ? `, ${counted(minutes, "minute")}` : "");
}

/** @param {Catalogue} known @param {string} page @param {string} name The step's. */
function describeStep({ lessons }, page, name) {
  const lesson = lessons.find(({ slug }) => slug === page);
  const step = lesson?.steps.find((each) => each.name === name) ?? lesson?.steps[0];
  return lesson && step && { ...step, lesson: `Lesson ${lesson.number}: ${lesson.title}` };
}

/** @param {Catalogue} known @param {Item} item @returns {{title: string, source: string}} */
export function describe(known, item) {
  if (item.kind === "eye-fit") return { title: "Everyone fits a line by eye", source: "Class activity" };
  if (item.kind === "question") return { title: item.question.text, source: "Your question" };
  if (item.kind === "step") {
    const step = describeStep(known, item.lesson, item.step);
    return { title: step?.title ?? item.step, source: `${step?.question ? "Question · " : ""}${step?.lesson ?? ""}` };
  }
  const { page, step: name } = item.scene;
  const step = describeStep(known, page, name);
  const title = item.title.trim() || (step?.title ?? `A scene in the ${page}`);
  return { title, source: `Your scene · ${step?.lesson ?? (page === "lab" ? "Lab" : "Explorer")}` };
}
