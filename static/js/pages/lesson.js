import { all, element, one } from "../dom.js";
import { record } from "../progress.js";
import { bindProjector } from "../projector.js";
import { bindSharing } from "../share.js";
import { openElsewhere, Stage } from "../stage.js";
import { Steps } from "../steps.js";

/** @param {HTMLElement} reply */
function reveal(reply) {
  reply.hidden = false;
  reply.dispatchEvent(new Event("reply", { bubbles: true }));
  reply.scrollIntoView({ block: "nearest" });
}

/** @param {HTMLElement} question */
function bindQuestion(question) {
  const [options, replies] = [all(".option", question), all(".reply", question)];
  options.forEach((option, chosen) => {
    option.addEventListener("click", () => {
      for (const other of options) other.ariaPressed = String(other === option);
      for (const reply of replies) reply.hidden = true;
      reveal(replies[chosen]);
    });
  });
}

/** @param {HTMLElement} challenge @param {Stage} stage */
function bindChallenge(challenge, stage) {
  const reply = one(".reply", challenge);
  one("button", challenge).addEventListener("click", async () => {
    try {
      const { met, message } = await stage.ask(`lessons/${stage.page}/challenge`);
      reply.className = `reply ${met ? "right" : "wrong"}`;
      reply.replaceChildren(element("strong", {}, met ? "Done." : "Not yet."), ` ${message}`);
      reveal(reply);
      if (met) record(stage.page, { challenge: true });
    } catch (error) {
      stage.warn(/** @type {Error} */ (error));
    }
  });
}

/** @param {AbortSignal} signal */
export async function mount(signal) {
  const stage = new Stage(signal);
  const steps = new Steps(stage);
  stage.reset = () => stage.store.replace(steps.fresh());
  bindSharing(stage);
  bindProjector(stage, steps);
  all(".question").forEach(bindQuestion);
  bindChallenge(one(".challenge"), stage);
  one("[data-onward]").addEventListener("click", () =>
    stage
      .ask(`lessons/${stage.page}/onward`)
      .then(openElsewhere)
      .catch((error) => stage.warn(error)),
  );

  const address = new URL(location.href);
  const asked = steps.indexOf(address.searchParams.get("step") ?? "");
  await stage.start();
  if (asked >= 0) {
    steps.open(asked);
    // Once followed, the step in the address would only undo the student's progress on a reload.
    address.searchParams.delete("step");
    history.replaceState(null, "", address.pathname + address.search);
  }
  return stage;
}
