// The desk: keys and taps change the page at once, and the courier tells the server afterwards.
import { Courier } from "./courier.js";
import { meaningOf } from "./keys.js";
import { Outbox } from "./outbox.js";
import { Sheet, writeParts } from "./sheet.js";
import { Trail, isHandled } from "./trail.js";

const LOOK_AGAIN = 20000;

const element = (id) => document.getElementById(id);
const setup = JSON.parse(element("setup").textContent);
const trail = new Trail(setup.history);
const outbox = new Outbox(`${setup.storage}outbox:`);
const sheet = new Sheet(element("item"));
const courier = new Courier(setup.task, outbox, { receive, resolve, changed: render });
const drafts = new Map();
let answered = setup.answered;
let shown = null;
let shownAt = 0;
let clickedOn = null;

function receive({ assignments, qualification }) {
  if (qualification === setup.standing) trail.update(assignments);
  if (outbox.size) return;
  if (qualification !== setup.standing) location.replace(setup.reportUrl);
  else if (setup.finishUrl && !assignments.length && !trail.current) location.assign(setup.finishUrl);
}

async function resolve(entry, saved, detail) {
  const dialog = element("conflict");
  const ours = outbox.about(saved.id).at(-1).body;
  writeParts(dialog.querySelector("[data-parts]"), saved.reading.parts);
  dialog.querySelector("[data-detail]").textContent = detail ?? "";
  dialog.querySelector("[data-saved]").textContent = sheet.describe(saved.answers);
  dialog.querySelector("[data-ours]").textContent = sheet.describe(ours.answers);
  dialog.querySelector("[value=replace]").hidden = !ours.answers || saved.revision <= entry.body.revision;
  dialog.returnValue = "keep";
  dialog.showModal();
  await new Promise((closed) => dialog.addEventListener("close", closed, { once: true }));

  outbox.remove(...outbox.about(saved.id));
  const card = Object.assign(trail.find(saved.id) ?? {}, saved);
  if (dialog.returnValue === "replace") send(card, ours.answers);
  drafts.delete(card.id);
  shown = null;
}

function send(card, answers) {
  const seconds = card === shown ? Math.round(performance.now() - shownAt) / 1000 : undefined;
  const body = { answers, revision: card.revision, seconds, instructions_version: setup.instructionsVersion };
  if (!card.answers) answered += 1;
  Object.assign(card, { answers, revision: card.revision + 1, skipped: false });
  outbox.add(card, body);
}

function saveIfChanged() {
  const card = trail.current;
  if (!card || !sheet.isComplete) return;
  const differs = ([question, answer]) => JSON.stringify(card.answers?.[question]) !== JSON.stringify(answer);
  if (Object.entries(sheet.draft).some(differs)) send(card, { ...sheet.draft });
}

const commands = {
  forward() {
    saveIfChanged();
    if (trail.current && isHandled(trail.current)) trail.forward();
  },
  back() {
    saveIfChanged();
    trail.back();
  },
  undo() {
    if (!trail.current || !sheet.undo()) commands.back();
  },
  skip() {
    const card = trail.current;
    if (!card || setup.standing === "testing") return;
    if (!isHandled(card)) outbox.add(Object.assign(card, { skipped: true }), { skip: true });
    drafts.delete(card.id);
    trail.forward();
  },
  up: () => sheet.activate(sheet.active - 1),
  down: () => sheet.activate(sheet.active + 1),
  help: () => element("help").showModal(),
};

function perform(command) {
  commands[command]();
  if (outbox.size) courier.run();
  render();
}

function choose(option) {
  if (option && trail.current && sheet.choose(option)) perform("forward");
}

function showOnly(id, state) {
  element(id).dataset.state = state;
  for (const child of element(id).children) child.hidden = !child.dataset.when.split(" ").includes(state);
}

function render() {
  const card = trail.current;
  showOnly("stage", card ? "item" : courier.state === "saved" && !outbox.size ? "finished" : "loading");
  showOnly("save-state", courier.state === "saved" && outbox.size ? "saving" : courier.state);
  showOnly("trouble", courier.state);
  element("count").textContent = answered;
  element("unsaved").textContent = outbox.size;
  if (card && card !== shown) {
    if (!drafts.has(card.id)) drafts.set(card.id, { ...card.answers });
    sheet.show(card, drafts.get(card.id));
    shownAt = performance.now();
  }
  shown = card;
  const enabled = { back: trail.position > 0, forward: card && isHandled(card), skip: card, help: true };
  for (const button of document.querySelectorAll("[data-do]")) button.disabled = !enabled[button.dataset.do];
}

document.addEventListener("keydown", (event) => {
  const meaning = meaningOf(event);
  const dialog = document.querySelector("dialog[open]");
  if (meaning === null || (dialog && !(dialog.id === "help" && ["help", "forward"].includes(meaning)))) return;
  event.preventDefault();
  if (event.repeat) return;
  if (dialog) dialog.close();
  else if (typeof meaning === "number") choose(sheet.optionAt(meaning));
  else perform(meaning);
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-option], [data-do]");
  if (!button) return;
  // The second half of a double click must not land on the next item.
  if (event.detail > 1 && shown !== clickedOn && !["back", "forward"].includes(button.dataset.do)) return;
  clickedOn = shown;
  if (button.dataset.do) perform(button.dataset.do);
  else choose(button);
});

element("help").addEventListener("close", () => {
  localStorage.setItem(`${setup.storage}instructions`, setup.instructionsVersion);
  sheet.activate(sheet.active);
});
addEventListener("online", () => courier.run());
addEventListener("beforeunload", (event) => {
  if (outbox.entries.some((entry) => !entry.stored)) event.preventDefault();
});
// A page that the Back button brings out of the browser's cache knows nothing of what happened since.
addEventListener("pageshow", (event) => event.persisted && location.reload());
setInterval(() => !trail.current && !document.hidden && courier.fetchItems(), LOOK_AGAIN);

for (const { card } of outbox.entries) {
  if (card.revision === 1 && !trail.find(card.id)?.answers) answered += 1;
  trail.restore(card);
}
if (localStorage.getItem(`${setup.storage}instructions`) !== String(setup.instructionsVersion)) commands.help();
render();
courier.run();
