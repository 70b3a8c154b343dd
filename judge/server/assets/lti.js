// Binds a launch to the browser that began its login, by a secret that is kept here in between.
//
// In a platform's frame, a browser refuses ordinary cookies. Some browsers then allow storage, and some a partitioned
// cookie, so both are tried. If neither works, the page offers a new tab.

const COOKIE = "Path=/; Secure; SameSite=None; Partitioned";
const SECONDS = 600;

/**
 * Runs a use of storage that the browser may refuse.
 * @template T
 * @param {() => T} use
 */
function attempt(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** @param {string} state */
function nameFor(state) {
  return `__Host-judge_lti_${state.slice(0, 16)}`;
}

/**
 * @param {string} state
 * @param {string} secret
 */
function keep(state, secret) {
  attempt(() => sessionStorage.setItem(nameFor(state), secret));
  if (!recall(state)) attempt(() => (document.cookie = `${nameFor(state)}=${secret}; Max-Age=${SECONDS}; ${COOKIE}`));
}

/** @param {string} state */
function recall(state) {
  const start = `${nameFor(state)}=`;
  const cookie = attempt(() => document.cookie.split("; ").find((pair) => pair.startsWith(start)));
  return attempt(() => sessionStorage.getItem(nameFor(state))) ?? cookie?.slice(start.length) ?? "";
}

const login = document.getElementById("login");
if (login) {
  const { state = "", secret = "", next = "" } = login.dataset;
  keep(state, secret);
  if (recall(state) === secret) location.replace(next);
  else login.hidden = false;
}

// The service's pages are not shown in a frame, so there a launch waits for the click that opens a tab.
const launch = document.getElementById("launch");
if (launch instanceof HTMLFormElement) {
  const secret = launch.elements.namedItem("secret");
  if (secret instanceof HTMLInputElement) secret.value = recall(launch.dataset.state ?? "");
  if (window.top === window.self || launch.dataset.staysInFrame !== undefined) {
    launch.target = "_self";
    launch.submit();
  } else {
    launch.hidden = false;
  }
}

const reply = document.getElementById("reply");
if (reply instanceof HTMLFormElement) reply.submit();
