// Asks the server for this page again, which also tells whether the session still holds.

/** Names the account that the page was made for. */
export const account = document.body.dataset.account ?? "";

/**
 * The server's answer. `page` is null if the session has ended, or is now another account's.
 * @typedef {object} Answer
 * @property {Document | null} page
 * @property {number} status
 */

/** @param {Response} response */
export async function parse(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/**
 * Gives `undefined` while the server cannot answer.
 * @returns {Promise<Answer | undefined>}
 */
export async function fetchOwnPage() {
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(30_000) });
    if (response.status >= 500 || response.status === 429) return undefined;
    const page = await parse(response);
    return { page: page.body.dataset.account === account ? page : null, status: response.status };
  } catch {
    return undefined;
  }
}

/** The address of the page that signs in, and then leads back here. */
export function signInAddress(fragment = location.hash) {
  return `/sign-in?next=${encodeURIComponent(location.pathname + location.search + fragment)}`;
}

/**
 * Says that the session has ended. Signing in takes a new tab if leaving this page would lose something.
 * @param {boolean} mayLeave
 * @param {string} [fragment]
 * @returns {(string | Node)[]}
 */
export function signInAdvice(mayLeave, fragment) {
  const link = Object.assign(document.createElement("a"), { href: signInAddress(fragment), textContent: "Sign in" });
  if (!mayLeave) link.target = "_blank";
  const rest = mayLeave ? " to come back here. What you typed is kept." : " in a new tab, and then go on in this one.";
  return ["Your session has ended. ", link, rest];
}

/**
 * Gives this page's forms the secret of the session that `page` was made for.
 * @param {Document} page
 */
export function adoptSession(page) {
  const secret = page.querySelector("input[name=csrf]")?.getAttribute("value");
  if (!secret) return;
  for (const field of document.querySelectorAll("input[name=csrf]")) field.setAttribute("value", secret);
}
