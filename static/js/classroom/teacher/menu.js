/** The class screen's menu of every question. */

import { all, element, setText } from "../../core/dom.js";
import { call } from "../../core/server.js";
import { ask, withCooldown } from "./asking.js";
import { leaderOf } from "./leading.js";

/** @import { Reply } from "../../types.js" */
/** @import { Room } from "../room.js" */

/** A menu cannot wrap its lines, and would be wider than the screen. */
const LONGEST = 120;

/** @param {Reply<"GET", "questions">} questions */
function groupsOf(questions) {
  /** @type {HTMLOptGroupElement[]} */
  const groups = [];
  for (const { name, lesson, text } of questions) {
    if (groups.at(-1)?.label !== lesson) groups.push(element("optgroup", { label: lesson }));
    const letters = [...text];
    const short = letters.length > LONGEST ? `${letters.slice(0, LONGEST - 1).join("")}…` : text;
    groups.at(-1)?.append(element("option", { value: name, "data-text": short }));
  }
  return groups;
}

/** @param {Room} room @param {AbortSignal} signal */
export function questionMenu(room, signal) {
  const prompt = element("option", { value: "" }, "Another question…");
  const menu = element("select", { "aria-label": "Another question", required: "" }, prompt);
  const form = element("form", { class: "another" }, menu, withCooldown(element("button", {}, "Ask"), signal));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (room.news.lead) await leaderOf(room).pause();
    if (await ask(room, menu.value)) form.reset();
  });
  function markAnswered() {
    for (const option of all("option[data-text]", menu)) {
      const isAnswered = room.news.answered_questions.includes(option.value);
      setText(option, `${isAnswered ? "(Answered) " : ""}${option.dataset.text}`);
    }
  }
  /** The question that was current when the menu was last filled. */
  let filledAt = "";
  async function fill() {
    const { name } = room.news.question;
    if (name === filledAt || all("option", menu).some(({ value }) => value === name)) return;
    filledAt = name;
    const lists = await Promise.all([room.request("GET", "/questions"), call("GET", "questions")]).catch(() => null);
    if (filledAt !== name) return;
    if (!lists) filledAt = "";
    const chosen = menu.value;
    menu.replaceChildren(prompt, ...groupsOf(lists?.flat() ?? []));
    menu.value = lists ? chosen : "";
    markAnswered();
  }
  room.watch(markAnswered, signal);
  room.watch(fill, signal);
  return form;
}
