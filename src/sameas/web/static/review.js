// One question at a time. The server renders it; this sends the answer and fetches the next.

import { isShortcut, post, tell } from "./page.js";

const view = document.getElementById("question");
const pause = document.getElementById("pause");
const dots = [...document.getElementById("progress").children];
const query = new URLSearchParams(location.search);
const prompts = { name: "The name to keep", note: "How are they related?" };

const answers = [];
let goal = dots.length;
let stayingHere = false;

const form = () => (view.hidden ? null : view.querySelector("form"));

async function exclusively(action) {
  if (view.ariaBusy) return;
  view.ariaBusy = "true";
  try {
    await action();
  } finally {
    view.ariaBusy = null;
  }
}

async function showNext() {
  // When set-aside questions are asked again, those set aside once more are still in the list.
  if (query.has("again")) query.set("skip", answers.filter((answer) => answer.staysOpen).length);
  const response = await fetch(`/question?${query}`);
  view.innerHTML = await response.text();
  view.hidden = answers.length >= goal && view.querySelector("form") !== null;
  pause.hidden = !view.hidden;
  dots.forEach((dot, at) => (dot.className = at < answers.length - goal + dots.length ? "done" : ""));
  view.focus({ preventScroll: true });
}

function answerBody(reply, extra) {
  const { dataset, survivor } = form();
  const question = JSON.parse(dataset.question);
  return JSON.stringify({ question, reply, second_survives: survivor.value === "2", ...extra });
}

async function answer(reply, extra = {}) {
  const recorded = await post("/answer", answerBody(reply, extra));
  if (recorded) {
    answers.push({ verdict: recorded.verdict, staysOpen: !["same", "apart"].includes(reply) });
    tell(recorded.verdict ? `Recorded: ${recorded.statements.join("; ")}.` : "That stands already.");
  }
  await showNext();
}

async function undo() {
  const last = answers.at(-1);
  if (!last) return tell("Nothing to undo here. Earlier verdicts are under History.");
  if (last.verdict && !(await post("/undo", JSON.stringify({ verdict: last.verdict })))) return;
  answers.pop();
  if (answers.length < goal - dots.length) goal -= dots.length;
  tell("Undone.");
  await showNext();
}

function askForText(reply, field) {
  const { text } = form();
  Object.assign(text, { hidden: false, value: "", placeholder: prompts[field], ariaLabel: prompts[field] });
  text.focus();
  text.onblur = () => (text.hidden = true);
  form().onsubmit = (event) => {
    event.preventDefault();
    if (text.value.trim()) exclusively(() => answer(reply, { [field]: text.value }));
  };
}

document.addEventListener("click", ({ target }) => {
  stayingHere ||= target.closest("a") !== null;
  const { key, reply, asks } = target.closest("button")?.dataset ?? {};
  if (asks) askForText(reply, asks);
  else if (reply) exclusively(() => answer(reply));
  else if (key === "u") exclusively(undo);
  else if (key === "m") exclusively(() => ((goal += dots.length), showNext()));
});

document.addEventListener("keydown", (event) => {
  // Enter on a link or a button is that link's or that button's.
  if (!isShortcut(event) || (event.key === "Enter" && event.target.matches("a, button"))) return;
  const controls = (view.hidden ? pause : view).querySelectorAll("[data-key]");
  const control = [...controls].find(({ dataset }) => dataset.key.split(" ").includes(event.key));
  if (control) {
    event.preventDefault();
    control.click();
  }
});

document.querySelector("[role=search]").addEventListener("submit", () => (stayingHere = true));

// Closing the page sets the question aside, and decides nothing.
addEventListener("pagehide", () => {
  if (form() && !stayingHere && !view.ariaBusy) navigator.sendBeacon("/answer", answerBody("skip"));
});

exclusively(showNext);
