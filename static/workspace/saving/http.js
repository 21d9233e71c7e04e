// Requests to the API, in JSON.

const TIMEOUT_MS = 20_000;
// Browsers finish a request after its tab has closed only if it is under 64 KB.
const KEEPALIVE_LENGTH = 16_000;

/** Read each time, because signing in again in another tab changes it. */
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

/**
 * A GET, or a POST where there is a body. Throws an error that has the reply's `status`, if one came.
 * @param {string} url @param {unknown} [body] @returns {Promise<any>}
 */
export async function call(url, body) {
  // Half a character, as from a clipped paste, would make the server refuse all that is sent with it.
  const json = JSON.stringify(body, (_key, value) => (typeof value === "string" ? value.toWellFormed() : value));
  const response = await fetch(url, {
    method: json ? "POST" : "GET",
    headers: { Accept: "application/json", "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
    body: json,
    keepalive: !!json && json.length < KEEPALIVE_LENGTH,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (response.ok) return response.status === 204 ? null : response.json();
  const { detail } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(detail), { status: response.status, detail });
}

/** Lets one tab send at a time, where the browser can arrange that. @param {string} url @param {unknown} body */
export const callInTurn = async (url, body) => navigator.locks?.request(url, () => call(url, body)) ?? call(url, body);
