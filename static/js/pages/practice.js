/** A student practises. The address holds the question, and the browser keeps what was typed for it. */

import { element, one, setText } from "../core/dom.js";
import { pageAddress } from "../core/navigation.js";
import { causeOf, post, withRetries } from "../core/server.js";
import { fill, newVariant, showQuestion } from "../homework/questions.js";
import { tabNotes } from "../storage/notes.js";

/** @import { Asked } from "../homework/questions.js" */
/** @typedef {{typed?: string, checked?: string, opened?: boolean}} Work `checked` is the answer last sent. */

const VERDICTS = { right: "is right.", near: "is nearly right.", slip: "is not right.", wrong: "is not right." };

/** The question in the address. A lesson gives its first task. @param {HTMLOptionElement[]} options */
function inAddress(options) {
  const query = new URLSearchParams(location.search);
  const named = options.find((option) => option.value === query.get("task"));
  const ofLesson = options.find((option) => option.dataset.lesson === query.get("lesson"));
  const asked = newVariant((named ?? ofLesson ?? options[0])?.value ?? "");
  const variant = query.get("variant") ?? "";
  return named && /^\d{1,15}$/.test(variant) ? { ...asked, variant: Number(variant) } : asked;
}

/** @param {Asked} asked */
function addressOf({ task, variant }) {
  const address = new URL(location.href);
  address.searchParams.delete("lesson");
  address.searchParams.set("task", task);
  address.searchParams.set("variant", String(variant));
  return address;
}

/** @param {AbortSignal} signal */
export async function mount(signal) {
  const root = one(".practice");
  const [menu, form, box] = [one("select", root), one("form", root), one("input", root)];
  const [status, solution, lesson] = [one("[role=status]", root), one("details", root), one("a#lesson", root)];
  const [options, { pathname }] = [[...menu.options], location];
  let asked = inAddress(options);

  const note = () => `practice.${asked.task}.${asked.variant}`;
  /** @returns {Work} */
  const work = () => tabNotes.get(note()) ?? {};
  /** @param {Work} changes */
  const keep = (changes) => tabNotes.set(note(), { ...work(), ...changes });
  /** @param {string} style @param {...(Node | string)} content */
  const say = (style, ...content) => status.replaceChildren(element("div", { class: `reply ${style}` }, ...content));

  /**
   * Gives undefined after a refusal, or once the student has moved on.
   * @template T @param {(question: Asked) => Promise<T>} request @param {() => boolean} [isCurrent]
   */
  async function ask(request, isCurrent = () => true) {
    const mine = asked;
    const isWanted = () => asked === mine && !signal.aborted && isCurrent();
    const reply = await withRetries(
      () => request(mine),
      isWanted,
      (message) => say("waiting", message),
    ).catch((error) => say("", causeOf(error)));
    if (reply && status.querySelector(".waiting")) status.replaceChildren();
    return reply ?? undefined;
  }

  async function check() {
    const answer = box.value;
    const marked = await ask(
      (question) => post("practice/answer", { ...question, answer }),
      () => box.value === answer,
    );
    if (!marked) return;
    const advice = Object.assign(element("div"), { innerHTML: marked.html });
    say(marked.state, element("strong", {}, `${marked.read_as} ${VERDICTS[marked.state]}`), advice);
    keep({ checked: answer });
  }

  async function solve() {
    const solved = await ask((question) => post("practice/solution", question));
    if (solved) fill(root, "solution", solved.html);
  }

  /** @param {Asked} next @param {"push" | "replace"} how */
  async function open(next, how) {
    asked = next;
    history[`${how}State`](how === "push" ? null : history.state, "", addressOf(asked));
    menu.value = asked.task;
    const { lesson: slug = "", number } = options[menu.selectedIndex]?.dataset ?? {};
    lesson.href = pageAddress(slug);
    setText(lesson, `Read lesson ${number}`);
    status.replaceChildren();
    // The old question stays in sight until the new one has arrived, but it cannot be answered.
    form.inert = solution.inert = true;
    const question = await ask((wanted) => post("practice/question", wanted));
    if (!question) return;
    const { typed = "", checked, opened = false } = work();
    showQuestion(root, question);
    fill(root, "solution", "");
    box.value = typed;
    form.hidden = solution.hidden = form.inert = solution.inert = false;
    solution.open = opened;
    await Promise.all([typed === checked && check(), opened && solve()]);
  }

  /** @param {string} task */
  async function start(task) {
    await open(newVariant(task), "push");
    one("[data-part=question]", root).focus();
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    check();
  });
  box.addEventListener("input", () => {
    keep({ typed: box.value });
    status.replaceChildren();
  });
  one("summary", solution).addEventListener("click", () => {
    keep({ opened: !solution.open });
    if (!solution.open) solve();
  });
  menu.addEventListener("change", () => open(newVariant(menu.value), "push"));
  /** @param {string} id @param {() => string} task */
  const onPress = (id, task) => one(id, root).addEventListener("click", (event) => event.detail > 1 || start(task()));
  onPress("button#again", () => asked.task);
  onPress("button#next", () => options[(menu.selectedIndex + 1) % options.length]?.value ?? "");
  addEventListener("popstate", () => location.pathname === pathname && open(inAddress(options), "replace"), { signal });
  await open(asked, "replace");
}
