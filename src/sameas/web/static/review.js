// One question at a time. The server renders it; this sends the answer and fetches the next.

import { byPointer, exclusively, fragment, post, restButtons, tell, tellRecorded, tellUndone } from "./page.js";

const view = document.getElementById("question");
const pause = document.getElementById("pause");
const dots = [...document.getElementById("progress").children];
const query = new URLSearchParams(location.search);

const answers = [];
let goal = dots.length;

const form = () => view.querySelector("form[data-question]");
const question = () => JSON.parse(form().dataset.question);

/** Shows the best open question, or the one that is given. */
async function show(again) {
  // When set-aside questions are asked again, those set aside once more are still in the list.
  if (query.has("again")) query.set("skip", answers.reduce((sum, answer) => sum + answer.stayOpen, 0));
  view.innerHTML = await fragment(`/question?${query}`, again);
  view.hidden = answers.length >= goal && form() !== null;
  pause.hidden = !view.hidden;
  dots.forEach((dot, at) => (dot.className = at < answers.length - goal + dots.length ? "done" : ""));
  (view.hidden ? pause : view).focus({ preventScroll: true });
  if (view.getBoundingClientRect().top < 0) scrollTo(0, 0);
  if (byPointer) restButtons(view);
  if (!view.hidden && view.querySelector(".answers")) setTimeout(offerBatch, 400, form());
}

/** Like questions take longer to find, so they are only sought for one that stays on the screen. */
async function offerBatch(asked) {
  const offer = asked.isConnected && (await fragment(`/batch?${query}`, question()).catch(() => ""));
  if (offer && asked.isConnected) document.getElementById("batch").innerHTML = offer;
}

async function record(path, body, replies) {
  const result = await post(path, body);
  if (result.error) {
    tell(result.error, true);
  } else {
    const stayOpen = replies.filter((reply) => !["same", "apart"].includes(reply)).length;
    answers.push({ verdict: result.verdict, stayOpen });
    tellRecorded(result);
  }
  return result;
}

async function answer(reply) {
  const { survivor, name, note } = form().elements;
  const second = survivor.value === "2";
  const body = { question: question(), reply, second_survives: second, name: name.value, note: note.value };
  const { question: again } = await record("/answer", body, [reply]);
  await show(again ?? undefined);
  // What was typed stays for the question that is asked again.
  for (const typed of again ? [name, note] : []) {
    const field = form().elements[typed.name];
    field.value = typed.value;
    field.parentElement.hidden = !typed.value;
  }
}

async function answerBatch(batch) {
  const pairs = [...batch.querySelectorAll("[data-pair]")];
  const replies = pairs.map((pair) => pair.querySelector(":checked").value);
  batch.closest("dialog").close();
  const body = pairs.map(({ dataset }, at) => [JSON.parse(dataset.pair), replies[at]]);
  await record("/answer-batch", body, replies);
  await show();
}

async function undo() {
  const last = answers.at(-1);
  if (!last) return tell("Nothing to undo here. Earlier verdicts are under History.");
  const result = last.verdict && (await post("/undo", { verdict: last.verdict }));
  if (result?.error) return tell(result.error, true);
  answers.pop();
  if (answers.length < goal - dots.length) goal -= dots.length;
  if (result) tellUndone(result);
  else tell("That answer recorded nothing, so nothing was undone. The verdict that stands is under History.");
  await show();
}

document.addEventListener("click", ({ target }) => {
  const { key, reply, asks, all } = target.closest("button")?.dataset ?? {};
  const field = asks && form().elements[asks];
  if (field && !field.value.trim()) {
    field.parentElement.hidden = false;
    field.focus();
  } else if (reply) exclusively(view, () => answer(reply));
  else if (key === "u") exclusively(view, undo);
  else if (key === "m") exclusively(view, () => ((goal += dots.length), show()));
  else if (all) for (const choice of view.querySelectorAll(`dialog [value=${all}]`)) choice.checked = true;
});

view.addEventListener("keydown", (event) => {
  const { dataset, value } = event.target;
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input[data-reply]")) return;
  event.preventDefault();
  if (value.trim()) exclusively(view, () => answer(dataset.reply));
});

view.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target.closest("dialog")) exclusively(view, () => answerBatch(event.target));
});

exclusively(view, show);
