// Requests to the service.

import { apiKey, dropKey } from "./credential.js";
import { language, t } from "./i18n.js";

// Relative, so that a proxy may put the service under a path.
const ROOT = new URL("../../v1/", import.meta.url);
const PATIENCE_MS = 120_000;
const ATTEMPT_MS = 30_000;
const PASSING_STATUSES = [0, 429, 502, 503, 504];

/** `status` is 0 when no answer came. `message` is for people. */
export class ApiError extends Error {
  constructor(status, code, detail, retryAfter = 0) {
    super(detail);
    Object.assign(this, { status, code, retryAfter });
  }

  get passing() {
    return PASSING_STATUSES.includes(this.status);
  }
}

export function apiUrl(path, query = {}) {
  const url = new URL(path, ROOT);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  return url.href;
}

/** `crypto.randomUUID` is missing on plain HTTP, which is how phones reach a home computer. */
export function randomId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (n) => n.toString(16).padStart(2, "0")).join("");
}

/** One attempt. `body` is a file, or data to send as JSON. Gives the Response, or throws an ApiError. */
export async function send(path, { method, token, body, query, signal, keepalive } = {}) {
  const withKey = token && token === apiKey();
  const headers = { "Accept-Language": language() };
  if (token) headers.Authorization = `Bearer ${token}`;
  if (body && !(body instanceof Blob)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  let response;
  try {
    method ??= body ? "POST" : "GET";
    response = await fetch(apiUrl(path, query), { method, headers, body, signal, keepalive });
  } catch {
    throw unreachable();
  }
  if (withKey && response.status === 401 && token === apiKey()) dropKey();
  // What was asked for before the browser was locked is not shown after.
  if (response.status === 401 || (withKey && !apiKey())) throw new ApiError(401, "unauthorized", t("key_needed"));
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  const detail = PASSING_STATUSES.includes(response.status) ? t("error_busy") : (problem.detail ?? t("error_other"));
  throw new ApiError(response.status, problem.code, detail, Number(response.headers.get("Retry-After")) || 0);
}

/** Gives the JSON answer. A body with an `id` is applied only once, so it is sent again until it arrives. */
export async function call(path, options = {}) {
  const giveUpAt = Date.now() + PATIENCE_MS;
  for (let attempt = 0; ; attempt++) {
    try {
      const response = await send(path, { ...options, signal: AbortSignal.timeout(ATTEMPT_MS) });
      return response.status === 204 ? null : await response.json().catch(() => Promise.reject(unreachable()));
    } catch (error) {
      if (!options.body?.id || !error.passing || Date.now() > giveUpAt) throw error;
      await backOff(attempt, error);
      if (options.signal?.aborted) throw error;
    }
  }
}

/** Waits before another attempt; coming back online cuts the wait short. */
export function backOff(attempt, error) {
  const milliseconds = 1000 * (error?.retryAfter || 0) || Math.min(400 * 2 ** attempt, 4000);
  return new Promise((resolve) => {
    const timeout = AbortSignal.timeout(milliseconds);
    timeout.addEventListener("abort", resolve);
    addEventListener("online", resolve, { signal: timeout });
  });
}

/** A page that was opened by a computer's number on the network may have been shut out by a restart. */
export const withPhonesHint = (text) => (/^(?!127\.)[\d.]+$/.test(location.hostname) ? `${text} ${t("phones_ask_host")}` : text);

const unreachable = () => new ApiError(0, "unreachable", withPhonesHint(t("error_unreachable")));
