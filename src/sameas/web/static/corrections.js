// Forms that record a verdict. The page is then fetched again in place, and offers to undo it.

import { byPointer, exclusively, fragment, post, restButtons, root, send, tell, tellRecorded, tellUndone } from "./page.js";
import "./picture.js";

const main = document.querySelector("main");
const undo = document.getElementById("undo");
let latest = null;

const here = () => location.pathname.slice(root.length) + location.search;

async function show(path) {
  const page = new DOMParser().parseFromString(await (await send(path)).text(), "text/html");
  const section = document.activeElement.closest("section[id]")?.id;
  const moved = path !== here();
  main.replaceChildren(...(page.querySelector("main") ?? page.body).childNodes);
  document.title = page.title;
  if (moved) history.replaceState(null, "", root + path);
  (document.getElementById(section) ?? main).focus({ preventScroll: true });
  if (moved) scrollTo(0, 0);
  if (byPointer) restButtons(main);
  undo.hidden = !latest;
}

function bodyOf(form) {
  const body = JSON.parse(form.dataset.body);
  for (const { name, type, value, checked, dataset } of form.querySelectorAll("input[name]")) {
    if (type === "checkbox" && checked) (body[name] ??= []).push(value);
    else if (type === "text" || checked) body[name] = "json" in dataset ? JSON.parse(value) : value;
  }
  return body;
}

async function submit(form) {
  const { post: path, then } = form.dataset;
  const result = await post(path, bodyOf(form)).catch(({ message }) => ({ error: message }));
  const alert = form.querySelector("[role=alert]");
  if (result.error && !result.stale) return alert ? (alert.textContent = result.error) : tell(result.error, true);
  latest = result.verdict && path !== "/undo" ? { verdict: result.verdict, at: here() } : null;
  if (result.error) tell(result.error, true);
  else (path === "/undo" ? tellUndone : tellRecorded)(result);
  await show((result.verdict && then) || here());
}

async function undoLatest() {
  const { verdict, at } = latest;
  const result = await post("/undo", { verdict });
  if (result.error) return tell(result.error, true);
  latest = null;
  tellUndone(result);
  await show(at);
}

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.post) return;
  event.preventDefault();
  exclusively(main, () => submit(event.target));
});

undo.addEventListener("click", () => exclusively(main, undoLatest));

// The search in the dialog for merging.
let typing;
document.addEventListener("input", ({ target }) => {
  if (!target.dataset.finds) return;
  const { value, dataset, form } = target;
  const find = async () => {
    const address = `${dataset.finds}?${new URLSearchParams({ q: value })}`;
    const found = value.trim() && (await fragment(address));
    if (target.value === value) form.querySelector(".found").innerHTML = found;
  };
  clearTimeout(typing);
  typing = setTimeout(() => find().catch(({ message }) => (form.querySelector("[role=alert]").textContent = message)), 150);
});
