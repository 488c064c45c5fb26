// The desk: keys and taps change the page at once, and the courier tells the server afterwards.
import { askAbout } from "./conflict.js";
import { Courier } from "./courier.js";
import { meaningOf } from "./keys.js";
import { Meter } from "./meter.js";
import { Outbox } from "./outbox.js";
import { Sheet, writeParts } from "./sheet.js";
import { Trail, isHandled } from "./trail.js";

const LOOK_AGAIN = 20000;
const LEFT_BEHIND = 3000;

const element = (id) => document.getElementById(id);
const setup = JSON.parse(element("setup").textContent);
const trail = new Trail(setup.history);
const outbox = new Outbox(`${setup.storage}outbox:`);
const sheet = new Sheet(element("sheet"));
const meter = new Meter(setup);
const courier = new Courier(setup.task, outbox, { acknowledge, receive, resolve, changed: render });
const drafts = new Map();
let shown = null;
let shownAt = 0;
let clickedOn = null;

// The server makes no new revision of answers that it already has, so its count is the one to go on with.
function acknowledge(id, revision) {
  const card = trail.find(id);
  if (card?.answers && revision && !outbox.about(id).length) card.revision = revision;
}

function receive({ assignments, qualification, instructions_version }) {
  if (qualification === setup.standing) trail.update(assignments);
  const isOutdated = instructions_version !== setup.instructionsVersion;
  if (outbox.size) return;
  if (qualification !== setup.standing) location.replace(setup.standing === "testing" ? setup.reportUrl : location.href);
  else if (setup.finishUrl && !assignments.length && !trail.current) location.assign(setup.finishUrl);
  // The lead has changed the questions or the instructions. Show them between two items.
  else if (isOutdated && !(trail.current && Object.keys(sheet.draft).length)) location.reload();
}

async function resolve(entry, saved, detail) {
  const refused = entry.body.answers ? outbox.about(saved.id).filter(({ body }) => body.answers) : [entry];
  const { answers } = refused.at(-1).body;
  const canReplace = saved.revision > entry.body.revision;
  const replace = await askAbout({ dialog: element("conflict"), sheet, saved, answers, detail, canReplace });

  outbox.remove(...refused);
  const card = trail.correct(saved);
  if (entry.body.revision === 0 && !saved.answers) meter.answered -= 1;
  if (replace) send(card, answers);
  drafts.delete(card.id);
  shown = null;
}

function send(card, answers) {
  const seconds = card === shown ? Math.round(performance.now() - shownAt) / 1000 : 0;
  const body = { answers, revision: card.revision, seconds, instructions_version: setup.instructionsVersion };
  meter.count(body);
  shownAt = performance.now();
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
  confirm(question) {
    if (sheet.confirm(question)) commands.forward();
  },
  flag() {
    if (!trail.current) return;
    element("flag").querySelector("form").reset();
    element("flag").showModal();
  },
  leaveField: () => sheet.questions[sheet.active].focus(),
  stay() {},
  up: () => sheet.activate(sheet.active - 1),
  down: () => sheet.activate(sheet.active + 1),
  help: () => element("help").showModal(),
};

function perform(command, ...values) {
  // A change to an item that already has answers is saved at once, wherever the annotator goes next.
  if (trail.current?.answers) saveIfChanged();
  commands[command](...values);
  if (outbox.size) courier.run();
  render();
}

function choose(option) {
  if (option && trail.current) perform(sheet.choose(option) ? "forward" : "stay");
}

function showOnly(id, state) {
  element(id).dataset.state = state;
  for (const child of element(id).children) child.hidden = !child.dataset.when.split(" ").includes(state);
}

// With one key an item, a slip is gone from view before it is noticed.
function showPrevious(card) {
  element("previous").hidden = !card?.answers;
  if (!card?.answers) return;
  writeParts(element("previous").querySelector("[data-parts]"), card.reading.parts);
  element("previous").querySelector("[data-answers]").textContent = sheet.describe(card, card.answers);
}

function render() {
  const card = trail.current;
  const isFinished = !card && courier.state === "saved" && !outbox.size;
  showOnly("stage", card ? "item" : isFinished ? "finished" : "loading");
  showOnly("save-state", courier.state === "saved" && outbox.size ? "saving" : courier.state);
  showOnly("trouble", courier.state);
  meter.show(isFinished);
  element("flagged").hidden = !card?.flagged;
  element("unsaved").textContent = outbox.size;
  if (card && card !== shown) {
    if (!drafts.has(card.id)) drafts.set(card.id, { ...card.answers });
    sheet.show(card, drafts.get(card.id));
    shownAt = performance.now();
  }
  if (card !== shown) showPrevious(trail.cards[trail.position - 1]);
  shown = card;
  const enabled = { back: trail.position > 0, forward: card && isHandled(card), skip: card, flag: card, help: true };
  for (const button of document.querySelectorAll("[data-do]")) button.disabled = !enabled[button.dataset.do];
}

document.addEventListener("keydown", (event) => {
  const meaning = meaningOf(event);
  const dialog = document.querySelector("dialog[open]");
  if (meaning === null || (dialog && !(dialog.id === "help" && ["help", "forward"].includes(meaning)))) return;
  event.preventDefault();
  if (event.repeat) return;
  if (dialog) dialog.close();
  else if (typeof meaning === "number") choose(sheet.optionFor(meaning));
  else perform(meaning);
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-option], [data-do], [data-confirm-words]");
  if (!button) return;
  // The second half of a double click must not land on the next item.
  if (event.detail > 1 && shown !== clickedOn && !["back", "forward"].includes(button.dataset.do)) return;
  clickedOn = shown;
  if (button.dataset.do) perform(button.dataset.do);
  else if (button.dataset.option) choose(button);
  else perform("confirm", button.closest("[data-question]"));
});

element("flag").addEventListener("submit", ({ submitter }) => {
  const flag = element("comment").value.trim();
  if (submitter.value !== "send" || !flag) return;
  outbox.add(Object.assign(trail.current, { flagged: true }), { flag });
  courier.run();
  render();
});
element("help").addEventListener("close", () => {
  localStorage.setItem(`${setup.storage}instructions`, setup.instructionsVersion);
});
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("close", () => sheet.activate(sheet.active));
}
addEventListener("online", () => courier.run());
addEventListener("beforeunload", (event) => {
  if (outbox.entries.some((entry) => !entry.stored)) event.preventDefault();
});
// A page that the Back button brings out of the browser's cache knows nothing of what happened since.
addEventListener("pageshow", (event) => event.persisted && location.reload());
setInterval(() => outbox.adopt(LEFT_BEHIND) && courier.run(), LEFT_BEHIND);
setInterval(() => !trail.current && !document.hidden && courier.fetchItems(), LOOK_AGAIN);

for (const { card, body } of outbox.entries.filter(({ card }) => isHandled(card))) {
  if (body.answers && card.revision > (trail.find(card.id)?.revision ?? 0)) meter.count(body);
  trail.restore(card);
}
if (localStorage.getItem(`${setup.storage}instructions`) !== String(setup.instructionsVersion)) commands.help();
render();
courier.run();
