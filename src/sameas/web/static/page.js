// What every page has: requests with a sign of life, the notice, dialogs and shortcut keys.

export const root = document.body.dataset.root;
const busy = document.getElementById("busy");
const footer = document.querySelector("footer");
const NO_ANSWER = "The server did not answer. Is `sameas serve` running?";

export function tell(message, isError = false) {
  const notice = document.getElementById("notice");
  notice.textContent = message;
  notice.className = isError ? "error" : "";
}

export function tellRecorded({ verdict, statements }) {
  const more = statements.length > 2 ? `; and ${statements.length - 2} more` : "";
  const said = statements.slice(0, 2).join("; ") + more;
  tell(verdict ? `Recorded: ${said}.` : "That stands already, so nothing was recorded.");
}

export function tellUndone({ verdict }) {
  tell(verdict ? "Undone." : "That had been undone already.");
}

/** Counts the seconds of a wait, once it is long enough to notice. Returns what ends it. */
function showWaiting() {
  const start = Date.now();
  const timer = setInterval(() => {
    busy.textContent ||= "Working…";
    busy.dataset.seconds = Math.round((Date.now() - start) / 1000);
  }, 500);
  return () => (clearInterval(timer), (busy.textContent = ""));
}

/** Runs the action unless the element is busy with another. */
export async function exclusively(element, action) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  const stop = showWaiting();
  try {
    await action();
  } catch (error) {
    tell(error.message, true);
  } finally {
    stop();
    element.ariaBusy = null;
  }
}

export async function send(path, body) {
  const options = body === undefined ? {} : { method: "POST", body: JSON.stringify(body) };
  try {
    return await fetch(root + path, options);
  } catch {
    throw new Error(NO_ANSWER);
  }
}

/** A part of a page, as the server renders it. */
export async function fragment(path, body) {
  const response = await send(path, body);
  if (!response.ok) throw new Error(await reasonOf(response));
  return response.text();
}

/** Resolves to what was recorded, or to an object with the `error` for which the store refused it. */
export async function post(path, body) {
  const response = await send(path, body);
  if (response.ok || response.status === 409) return response.json();
  throw new Error(await reasonOf(response));
}

async function reasonOf(response) {
  const text = await response.text();
  if (response.headers.get("content-type")?.includes("json")) return JSON.parse(text).error;
  const page = new DOMParser().parseFromString(text, "text/html");
  return (page.querySelector("main p, body > p") ?? page.body).textContent;
}

/** New buttons may lie under a pointer whose double click is half over, so for a moment they rest. */
export function restButtons(within) {
  for (const button of within.querySelectorAll("form button")) {
    button.ariaDisabled = "true";
    setTimeout(() => (button.ariaDisabled = null), 1000);
  }
}

/** Whether a pointer made the latest click. A key that activates a button clicks it too. */
export let byPointer = false;

function onClick(event) {
  const button = event.target.closest("button");
  if (!button) return;
  byPointer = event.detail > 0;
  if (byPointer && button.ariaDisabled) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (button.dataset.opens) {
    const dialog = document.getElementById(button.dataset.opens);
    dialog.showModal();
    dialog.querySelector("input:focus")?.select();
  } else if ("closes" in button.dataset) {
    button.closest("dialog").close();
  }
}

function onKey(event) {
  const { key, target } = event;
  const isTyping = target.matches("input:not([type=radio], [type=checkbox])");
  if (document.querySelector("dialog[open]")) return;
  if (key === "Escape" && isTyping) return document.querySelector("main").focus();
  if (key === "Enter" && event.repeat) return event.preventDefault();
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  // Enter on a link or a button is that link's or that button's.
  if (key === "Enter" && target.matches("a, button, summary")) return;
  const controls = [...document.querySelectorAll("[data-key]")].filter((c) => c.checkVisibility());
  const control = controls.find(({ dataset }) => dataset.key.split(" ").includes(key));
  if (control || key === "/") event.preventDefault();
  if (key === "/") document.getElementById("search").select();
  control?.click();
}

document.addEventListener("click", onClick);
document.addEventListener("keydown", onKey);
addEventListener("beforeunload", () => addEventListener("pageshow", showWaiting(), { once: true }));
// Buttons that stick to the bottom of the window stay above the notice.
new ResizeObserver(() => document.body.style.setProperty("--footer", `${footer.offsetHeight}px`)).observe(footer);
