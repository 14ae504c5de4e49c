import { one } from "../core/dom.js";
import { goOrExplain } from "../core/navigation.js";
import { Stage } from "../core/stage.js";
import { bindDefinitions } from "../glossary/definitions.js";
import { isPresenting } from "../lectures/place.js";
import { startStage } from "../lectures/stage.js";
import { progressOf, record } from "../lessons/progress.js";
import { bindProjector } from "../lessons/projector.js";
import { bindChallenge, bindQuestions, showAnswers } from "../lessons/questions.js";
import { queryWith } from "../lessons/route.js";
import { Steps } from "../lessons/steps.js";
import { openElsewhere } from "../sharing/links.js";
import { bindSharing } from "../sharing/share.js";

/** @param {AbortSignal} signal */
export async function mount(signal) {
  /** @type {Stage} */
  const stage = new Stage(signal, { resetTo: () => steps.fresh() });
  const steps = new Steps(stage);
  const { page, store, defaultScene } = stage;
  bindDefinitions(signal);
  bindSharing(stage);
  bindQuestions(page);
  bindChallenge(stage);
  const following = one(".step a.button");
  const fit = bindProjector(stage, {
    onTurn(isOn) {
      // The answers that a teacher gave in rehearsal must not be on the projector.
      showAnswers((!isOn && progressOf(page).answers) || {});
      if (following.pathname.includes("/lessons/")) following.search = isOn ? "projector" : "";
    },
    next: () => (steps.atEnd ? goOrExplain(following.href) : steps.next()),
    back: () => steps.back(),
  });
  steps.addEventListener("show", fit);
  one("[data-onward]").addEventListener("click", () =>
    stage
      .ask(`lessons/${page}/onward`)
      .then((scene) => (signal.aborted ? undefined : openElsewhere(scene)))
      .catch((error) => stage.warn(error)),
  );
  one("[data-restarts]").addEventListener("click", () => {
    // Undo brings back the scene, but not the answers.
    if (progressOf(page).answers && !confirm("Start this lesson again, and delete your answers to its questions?"))
      return;
    record(page, { answers: undefined });
    showAnswers({});
    store.become({ scene: defaultScene, opening: defaultScene });
  });

  const address = new URL(location.href);
  const asked = steps.indexOf(address.searchParams.get("step") ?? "");
  const lesson = one(".lesson");
  lesson.classList.toggle("arriving", asked >= 0 || isPresenting());
  await startStage(stage);
  if (signal.aborted) return stage;
  lesson.classList.remove("arriving");
  steps.arrive(asked);
  if (asked >= 0) {
    one("main").focus({ preventScroll: true }); // Nobody has pressed a key yet, so no focus ring is wanted.
    // Once followed, the step in the address would only undo the student's progress on a reload.
    address.search = queryWith({});
    history.replaceState(null, "", address.pathname + address.search);
  }
  return stage;
}
