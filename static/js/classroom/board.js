/** The class's own page: the question at full size, for the projector or for a phone. */

import { all, download, element, one, setText } from "../core/dom.js";
import { call, ROOT } from "../core/server.js";
import { forget } from "../storage/seats.js";
import { Eye } from "./eye.js";
import { EYE_FIT } from "./room.js";
import { ask, questionControls, restsAfterMoves } from "./teacher/asking.js";
import { invitation } from "./teacher/invitation.js";
import { bindKey } from "./teacher/key.js";
import { leaderOf } from "./teacher/leading.js";
import { Vote } from "./vote.js";

/** @import { Room } from "./room.js" */

const SIZES = [1, 0.9, 0.8, 0.7, 0.6];

/** @param {Room} room */
function headings({ news: { question }, teaching }) {
  const { name, round, state, picture } = question;
  const again = round > 1 ? "Talk it over, then answer again. " : "";
  if (name !== EYE_FIT) return ["The class votes", state === "open" ? again : ""];
  if (state === "revealed") return ["The class against least squares", picture.values.verdict];
  const how = teaching ? "Which line fits best? Draw it on your phone." : "Drag the two handles, then send your line.";
  return ["Fit a line by eye", state === "open" ? again + how : "Answers are closed."];
}

/** @param {Room} room @param {AbortSignal} signal */
function questionMenu(room, signal) {
  const menu = element("select", { "aria-label": "Another question", required: "" });
  menu.append(element("option", { value: "" }, "Another question…"));
  const form = element("form", { class: "another" }, menu, restsAfterMoves(element("button", {}, "Ask"), signal));
  form.addEventListener("submit", async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (room.news.lead) await leaderOf(room).pause();
    if (await ask(room, menu.value)) form.reset();
  });
  let listing = false;
  function markAnswered() {
    for (const option of all("[data-text]", menu)) {
      const isAnswered = room.news.answered_questions.includes(option.value);
      setText(option, `${isAnswered ? "(Answered) " : ""}${option.dataset.text}`);
    }
  }
  room.watch(markAnswered, signal);
  room.watch(async () => {
    if (listing) return;
    listing = true;
    const questions = await call("questions").catch(() => null);
    listing = Boolean(questions);
    for (const { name, lesson, text } of questions ?? []) {
      if (menu.lastChild.label !== lesson) menu.append(element("optgroup", { label: lesson }));
      menu.lastChild.append(element("option", { value: name, "data-text": text }));
    }
    markAnswered();
  }, signal);
  return form;
}

/** @param {Room} room */
async function downloadResults(room) {
  const address = new URL(`api/v1/rooms/${room.seat.code}/results.csv`, ROOT);
  const reply = await fetch(address, { headers: room.headers }).catch(() => null);
  const isTable = reply?.ok && reply.headers.get("Content-Type")?.includes("csv");
  const file = isTable && (await reply.blob().catch(() => null));
  if (file) download(file, `class-${room.seat.code}.csv`);
  room.report(file ? "" : "The results could not be fetched. Try again.", true);
}

/** A long question gives up some size rather than scroll. @param {HTMLElement} ballot */
function shrinkToFit(ballot) {
  for (const size of SIZES) {
    ballot.style.setProperty("--shrink", String(size));
    if (ballot.scrollHeight <= ballot.clientHeight) return;
  }
}

/** @param {Room} room @param {HTMLElement} board @param {AbortSignal} signal */
function equipTeacher(room, board, signal) {
  board.append(invitation(room, signal));
  one("footer", board).append(questionControls(room, signal), questionMenu(room, signal));
  one(".board-tools").hidden = false;
  if (room.seat.page) Object.assign(one(".board-tools a"), { href: room.seat.page, hidden: false });
  const ballot = one(".ballot", board);
  const fit = () => shrinkToFit(ballot);
  ballot.addEventListener("reply", fit);
  new ResizeObserver(fit).observe(ballot);
  one("[data-command=results]").addEventListener("click", () => downloadResults(room));
  one("[data-command=end]").addEventListener("click", () => one("#end-class").showModal());
  one("[data-ends]").addEventListener("click", async () => {
    if (!(await room.attempt("DELETE", ""))) return;
    forget(room.seat);
    room.end();
  });
  one("[data-command=classes]").addEventListener("click", () => room.leave());
  bindKey(room);
}

/** @param {Room} room @param {AbortSignal} signal */
export function showBoard(room, signal) {
  const board = one(".board");
  board.hidden = false;
  board.classList.toggle("teaching", room.teaching);
  const [eye, vote] = [new Eye(room, one(".figure", board), signal), new Vote(room)];
  one(".ballot", board).append(vote.root);
  if (room.teaching) equipTeacher(room, board, signal);
  else one("footer", board).append(eye.controls);
  room.watch(() => {
    const { name, state } = room.news.question;
    const [title, lead] = headings(room);
    Object.assign(board.dataset, { state, kind: name === EYE_FIT ? "eye" : "vote" });
    setText(one("h1", board), title);
    setText(one(".lead", board), lead);
    (name === EYE_FIT ? eye : vote).show();
  }, signal);
}
