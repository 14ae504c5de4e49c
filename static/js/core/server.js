/** Talks to the server. */

/** @import { Method, RefusalBody, Reply, Sent } from "../types.js" */

/** The root of the site, whatever prefix a proxy has put before it. */
export const ROOT = new URL("../../../../", import.meta.url);

/** A little longer than the server lets a request queue and compute. See app/web/limits.py. */
const COMPUTING_MS = 125_000;
/** What the server allows for a large body to arrive, and again for its reply to leave. */
const TRANSFER_MS = 120_000;
const SMALL_BODY = 32 * 1024;

/** The server answered with an error. Asking again will not help. */
class Refusal extends Error {
  /** @param {string} message @param {RefusalBody["code"]} [code] Absent if something else answered, such as a proxy. */
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

/** @param {unknown} error @param {...RefusalBody["code"]} codes */
export const isRefusal = (error, ...codes) => error instanceof Refusal && codes.some((code) => code === error.code);

/** The server cannot answer for now. The message is in the past tense, so it stays true once the server is back. */
export class Unavailable extends Error {
  /** @param {number} retryMs @param {Partial<RefusalBody>} [body] What the server said, if anything. */
  constructor(retryMs = 1000, { code, cause } = {}) {
    super(cause ?? "The server did not answer. Try again.");
    this.retryMs = retryMs;
    this.reason = cause;
    /** What to say while the page is trying again by itself. */
    this.state = code === "busy" ? "The server is busy." : (cause ?? "The server is not answering.");
  }
}

/** An error's message as a sentence. @param {unknown} error */
export function causeOf(error) {
  const cause = error instanceof Error ? error.message : String(error);
  return cause.replace(/^[a-z]/, (first) => first.toUpperCase()).replace(/[^.]$/, "$&.");
}

/** @typedef {RequestInit & {body?: Blob | string, query?: Record<string, string> | string[][]}} CallOptions */

/** @param {Blob | string} body */
function timeoutFor(body = "") {
  const size = typeof body === "string" ? body.length : body.size;
  return COMPUTING_MS + (size > SMALL_BODY ? 2 * TRANSFER_MS : 0);
}

/**
 * @template {Method} M @template {string} Path
 * @param {M} method @param {Path} path Under /api/v1/. @param {CallOptions} [options]
 * @returns {Promise<Reply<M, Path>>}
 */
export async function call(method, path, { query, ...options } = {}) {
  const address = new URL(`api/v1/${path}${query ? `?${new URLSearchParams(query)}` : ""}`, ROOT);
  let reply;
  let body;
  try {
    reply = await fetch(address, { method, signal: AbortSignal.timeout(timeoutFor(options.body)), ...options });
    body = reply.headers.get("Content-Type")?.includes("json") ? await reply.json() : undefined;
  } catch {
    throw new Unavailable();
  }
  if (reply.ok && (body !== undefined || reply.status === 204)) return body;
  throw errorFor(reply, body ?? undefined);
}

/** @param {Response} reply @param {Partial<RefusalBody>} [body] */
function errorFor({ ok, status, statusText, headers }, body) {
  // A success that is not JSON comes from something else, such as the sign-in page of a Wi-Fi network.
  if (ok || status === 429 || status > 500 || (status === 500 && !body)) {
    return new Unavailable(1000 * (Number(headers.get("Retry-After")) || 1), body);
  }
  return new Refusal(body?.cause ?? `The request was refused (${status} ${statusText}).`, body?.code);
}

/** @template {string} Path @param {Path} path @param {Sent<"POST", Path>} body @param {Record<string, string>} [headers] */
export const post = (path, body, headers) =>
  call("POST", path, { headers: { "Content-Type": "application/json", ...headers }, body: JSON.stringify(body) });

/** @param {number} ms @returns {Promise<void>} */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Waits for a time that varies, so that a class does not come back all at once. @param {unknown} [error] */
export const backOff = (error) => pause((error instanceof Unavailable ? error.retryMs : 1000) * (0.5 + Math.random()));

/**
 * Repeats a request for as long as the server is unavailable. Gives undefined once the answer is no longer wanted.
 * @template T
 * @param {() => Promise<T>} request
 * @param {() => boolean} isWanted
 * @param {(message: string) => void} [sayWaiting] The caller takes its message down when this returns.
 * @returns {Promise<T | undefined>}
 */
export async function withRetries(request, isWanted, sayWaiting) {
  while (isWanted()) {
    try {
      const answer = await request();
      return isWanted() ? answer : undefined;
    } catch (error) {
      if (!isWanted()) break;
      if (!(error instanceof Unavailable)) throw error;
      sayWaiting?.(`${error.state} Trying again…`);
      await backOff(error);
    }
  }
}
