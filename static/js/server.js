/** Talks to the server. */

/** The root of the site, whatever prefix a proxy has put before it. */
export const ROOT = new URL("../../../", import.meta.url);

const PATIENCE_MS = 45_000;

/** The server understood, and said no. Asking again will not help. */
export class Refusal extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** The server is unreachable or busy. */
export class Away extends Error {
  /** @param {number} retryMs @param {string} [detail] The server's reason, if it gave one. */
  constructor(retryMs = 1000, detail = undefined) {
    super("The server is not answering.");
    this.retryMs = retryMs;
    this.detail = detail;
  }
}

/** @param {string} path Under /api/v1/. @param {RequestInit} [options] @returns {Promise<any>} */
export async function call(path, options) {
  let reply;
  let body;
  try {
    reply = await fetch(new URL(`api/v1/${path}`, ROOT), { signal: AbortSignal.timeout(PATIENCE_MS), ...options });
    body = reply.headers.get("Content-Type")?.includes("json") ? await reply.json() : null;
  } catch {
    throw new Away();
  }
  if (reply.ok) return body;
  if (reply.status >= 500 || reply.status === 429) {
    throw new Away(1000 * (Number(reply.headers.get("Retry-After")) || 1), body?.detail);
  }
  const detail = body?.detail ?? `The request was refused (${reply.status} ${reply.statusText}).`;
  throw new Refusal(Array.isArray(detail) ? detail[0].msg : detail, reply.status);
}

/** @param {string} path @param {unknown} body */
export const post = (path, body) =>
  call(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
