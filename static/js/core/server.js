/** Talks to the server. */

/** The root of the site, whatever prefix a proxy has put before it. */
export const ROOT = new URL("../../../../", import.meta.url);

/** A little longer than the server lets a request queue and compute. See app/web/limits.py. */
const COMPUTING_MS = 125_000;
/** What the server allows for a large body to arrive, and again for its reply to leave. */
const TRANSFER_MS = 120_000;
const SMALL_BODY = 32 * 1024;

/** The server answered with an error. Asking again will not help. */
export class Refusal extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** The server is unreachable or busy. The message is in the past tense, so it stays true once the server is back. */
export class Away extends Error {
  /** @param {number} retryMs @param {string} [detail] The server's reason, if it gave one. */
  constructor(retryMs = 1000, detail = undefined) {
    super(detail ?? "The server did not answer. Try again.");
    this.retryMs = retryMs;
    this.detail = detail;
    /** What to say while the page is trying again by itself. */
    this.state = detail ? "The server is busy." : "The server is not answering.";
  }
}

/** An error's message as a sentence, without the name of the field that a script would need. @param {any} error */
export function causeOf(error) {
  const cause = error.message.replace(/^[\w.]+: /, "");
  return cause.replace(/^[a-z]/, (/** @type {string} */ first) => first.toUpperCase()).replace(/[^.]$/, "$&.");
}

/** @param {any} body */
const patienceFor = (body) => COMPUTING_MS + ((body?.size ?? body?.length) > SMALL_BODY ? 2 * TRANSFER_MS : 0);

/** @param {string} path Under /api/v1/. @param {RequestInit} [options] @returns {Promise<any>} */
export async function call(path, options) {
  let reply;
  let body;
  try {
    const signal = AbortSignal.timeout(patienceFor(options?.body));
    reply = await fetch(new URL(`api/v1/${path}`, ROOT), { signal, ...options });
    body = reply.headers.get("Content-Type")?.includes("json") ? await reply.json() : undefined;
  } catch {
    throw new Away();
  }
  const { ok, status } = reply;
  if (ok && (body !== undefined || status === 204)) return body;
  // A success that is not JSON comes from something else, such as the sign-in page of a Wi-Fi network.
  if (ok || status === 429 || status > 500 || (status === 500 && !body)) {
    throw new Away(1000 * (Number(reply.headers.get("Retry-After")) || 1), body?.detail);
  }
  const detail = body?.detail ?? `The request was refused (${status} ${reply.statusText}).`;
  throw new Refusal(Array.isArray(detail) ? detail[0].msg : detail, status);
}

/** @param {string} path @param {unknown} body */
export const post = (path, body) =>
  call(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Waits for a time that varies, so that a class does not come back all at once. @param {Away} away */
export const backOff = (away) => pause(away.retryMs * (0.5 + Math.random()));

/**
 * Repeats a request for as long as the server is away. Gives undefined once the answer is no longer wanted.
 * @template T
 * @param {() => Promise<T>} request
 * @param {() => boolean} isWanted
 * @param {(message: string) => void} [sayWaiting] The caller takes its message down when this returns.
 * @returns {Promise<T | undefined>}
 */
export async function persistently(request, isWanted, sayWaiting) {
  while (isWanted()) {
    try {
      const answer = await request();
      return isWanted() ? answer : undefined;
    } catch (error) {
      if (!isWanted()) break;
      if (!(error instanceof Away)) throw error;
      sayWaiting?.(`${error.state} Trying again…`);
      await backOff(error);
    }
  }
}
