/** Asks the server for a question bank. Unlike its other answers, this one is a file. */

import { ROOT, Unavailable } from "../core/server.js";

/** @param {import("../types.js").Sent<"POST", "homework">} wanted @param {AbortSignal} signal */
export async function fetchBank(wanted, signal) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(wanted) };
  const reply = await fetch(new URL("api/v1/homework", ROOT), { ...request, signal }).catch(() => null);
  const seed = reply?.headers.get("Homework-Seed");
  const content = seed && (await reply?.blob().catch(() => null));
  if (seed && content) return { content, seed };
  /** @type {Partial<import("../types.js").RefusalBody> | undefined} */
  const refusal = await reply?.json().catch(() => undefined);
  throw new Unavailable(undefined, refusal);
}
