// The review queue: a key changes the page at once, and the sender tells the server afterwards.
import { meaningOf } from "../desk/keys.js";
import { Sheet, writeParts } from "../desk/sheet.js";
import { Sender } from "./sender.js";
import { countVotes, showComments, showVotes } from "./votes.js";

const LETTERS = new Map([["g", "gold"], ["r", "retire"]]);

const element = (id) => document.getElementById(id);
const setup = JSON.parse(element("setup").textContent);
const sheet = new Sheet(element("sheet"));
const keys = sheet.questions.map((question) => question.dataset.question);
const sender = new Sender(setup.task, render);
const cards = setup.cases;
const unfetched = setup.order.slice(setup.ahead);
// The steps that can be taken back, the latest last.
const steps = [];
let position = 0;
let isFetching = false;
let shown = null;
let clickedOn = null;

const nameOf = (card) => card.item[setup.idField];
const openFlags = (card) => card.flags.filter((flag) => !flag.is_resolved).map((flag) => flag.id);
const isWork = (card) => Boolean(card) && !card.gold && !card.is_retired && !["gold", "retired"].includes(card.outcome);
const isDecidable = (card) => setup.required.length > 0 && isWork(card);
const isAnswered = () => setup.required.every((key) => Object.hasOwn(sheet.draft, key));
const answersOf = (card) => card.decision ?? card.answers;

async function fetchAhead() {
  while (!isFetching && unfetched.length && cards.length - position <= setup.ahead) {
    isFetching = true;
    const ids = unfetched.splice(0, setup.ahead);
    const { status, body } = await sender.insist("GET", `review/?${new URLSearchParams(ids.map((id) => ["id", id]))}`);
    if (status === 200) cards.push(...ids.flatMap((id) => body.results.filter((card) => card.id === id)));
    else complain(body.detail);
    isFetching = false;
    render();
  }
}

function complain(text) {
  element("refused").hidden = false;
  element("refused").lastElementChild.textContent = text;
}

// `undoing` holds the requests that take the step back. Making gold has none.
function settle(change, [path, body], undoing) {
  const card = cards[position];
  const step = { card, before: { outcome: card.outcome, decision: card.decision }, undoing };
  if (undoing && !card.outcome) undoing.push(["flags/", { flags: openFlags(card), is_resolved: false }]);
  if (!undoing) steps.splice(0, Infinity, ...steps.filter((earlier) => earlier.card !== card));
  steps.push(step);
  Object.assign(card, change);
  sender.send(path, body, (cause) => {
    Object.assign(card, step.before);
    step.undoing = null;
    complain(`${nameOf(card)}: ${cause}`);
  });
  position += 1;
}

function openGoldDialog(card) {
  const dialog = element("gold");
  dialog.querySelector("form").reset();
  writeParts(dialog.querySelector("[data-parts]"), card.reading.parts);
  dialog.querySelectorAll("select").forEach((select, place) => {
    const buttons = [...sheet.questions[place].querySelectorAll("[data-option]")];
    const options = buttons.map((button) => new Option(button.lastElementChild.textContent, button.dataset.option));
    select.replaceChildren(new Option("–", ""), ...options);
    select.value = sheet.draft[keys[place]] ?? "";
  });
  dialog.showModal();
}

const commands = {
  accept(card) {
    if (!isDecidable(card)) return commands.flag(card);
    const [items, answers] = [[nameOf(card)], { ...sheet.draft }];
    const earlier = card.decision ?? card.labels.find((label) => label.source === "adjudicated")?.answers ?? {};
    settle(
      { outcome: "decided", decision: answers },
      ["decisions/", { items, answers, flags: openFlags(card) }],
      [["decisions/", { items, answers: earlier, flags: [] }]],
    );
  },
  flag: (card) => settle({ outcome: "resolved" }, ["flags/", { flags: openFlags(card) }], []),
  retire(card) {
    const items = [nameOf(card)];
    settle({ outcome: "retired" }, ["retirements/", { items }], [["retirements/", { items, retired: false }]]);
  },
  gold: openGoldDialog,
  undo() {
    const { card, before, undoing } = steps.pop();
    position = cards.indexOf(card);
    shown = null;
    if (!undoing) return;
    Object.assign(card, before);
    for (const [path, body] of undoing) sender.send(path, body, (cause) => complain(`${nameOf(card)}: ${cause}`));
  },
  skip: () => (position += 1),
  back: () => (position -= 1),
  up: () => sheet.activate(sheet.active - 1),
  down: () => sheet.activate(sheet.active + 1),
};

function possible() {
  const card = cards[position];
  const flag = Boolean(card) && !card.outcome && openFlags(card).length > 0;
  return {
    accept: isDecidable(card) ? isAnswered() : flag,
    flag,
    retire: isWork(card),
    gold: isDecidable(card),
    undo: steps.length > 0,
    skip: Boolean(card),
    back: position > 0,
    up: isDecidable(card),
    down: isDecidable(card),
  };
}

function perform(command) {
  if (possible()[command]) commands[command](cards[position]);
  render();
  fetchAhead();
}

function choose(option) {
  if (!option || !isDecidable(cards[position])) return;
  // Unlike an annotator, a lead need not answer the questions that make no label.
  perform(sheet.choose(option) || sheet.questions.at(-1).contains(option) ? "accept" : "stay");
}

function showOnly(parent, state) {
  parent.dataset.state = state;
  for (const child of parent.children) child.hidden = !child.dataset.when.split(" ").includes(state);
}

function show(card) {
  if (keys.length) {
    sheet.show(card, { ...answersOf(card) });
    sheet.activate(Math.max(0, keys.findIndex((key) => setup.required.includes(key))));
  } else {
    writeParts(element("sheet").querySelector("[data-parts]"), card.reading.parts);
  }
  for (const question of sheet.questions) countVotes(question, card);
  showVotes(element("votes"), card, keys);
  showComments(element("comments"), card);
  Object.assign(element("item-link"), { href: `${setup.itemsUrl}${card.id}/`, textContent: nameOf(card) });
}

function hintFor(card) {
  if (isDecidable(card)) return isAnswered() ? "accept" : "choose";
  return card.outcome ? "settled" : card.gold ? "gold" : "resolve";
}

// With one key an item, a slip is gone from view before it is noticed.
function showPrevious(card) {
  const line = element("previous");
  line.hidden = !card;
  if (!card) return;
  writeParts(line.querySelector("[data-parts]"), card.reading.parts);
  showOnly(line.querySelector("[data-outcome]"), card.outcome ?? "open");
  line.querySelector("[data-answers]").textContent = card.decision ? sheet.describe(card, card.decision) : "";
}

function render() {
  const card = cards[position];
  showOnly(element("stage"), card ? "item" : isFetching || unfetched.length ? "loading" : "finished");
  showOnly(element("save-state"), sender.state);
  showOnly(element("trouble"), sender.state);
  element("unsaved").textContent = sender.waiting.length;
  element("settled").textContent = cards.filter((each) => each.outcome).length;
  if (card && card !== shown) show(card);
  shown = card;
  if (card) {
    showOnly(element("hint"), hintFor(card));
    showOnly(element("outcome"), card.outcome ?? (card.gold ? "gold" : card.is_retired ? "retired" : ""));
  }
  showPrevious(cards[position - 1]);
  const enabled = possible();
  for (const button of document.querySelectorAll("[data-do]")) button.disabled = !enabled[button.dataset.do];
}

// Our own letters count wherever the desk's do: not in a field, a composition or a shortcut.
function commandFor(event) {
  const { isComposing, keyCode, ctrlKey, metaKey, altKey, target, key } = event;
  const own = LETTERS.get(key.toLowerCase());
  if (own) return meaningOf({ isComposing, keyCode, ctrlKey, metaKey, altKey, target, key: "s", code: "" }) && own;
  const meaning = meaningOf(event);
  if (meaning === "forward") return key === "Enter" ? "accept" : "skip";
  return typeof meaning === "number" || meaning in commands ? meaning : null;
}

document.addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]")) {
    // The letter that opened it may still be held, and Enter may only be confirming pinyin.
    const isHeld = event.repeat && (event.key === "Enter" || (LETTERS.has(event.key) && !event.target.value));
    if (isHeld || (event.key === "Enter" && event.keyCode === 229)) event.preventDefault();
    return;
  }
  const command = commandFor(event);
  if (command === null) return;
  event.preventDefault();
  if (event.repeat) return;
  if (typeof command !== "number") perform(command);
  else if (keys.length) choose(sheet.optionFor(command));
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-option], [data-do]");
  // The second half of a double click must not land on the next item.
  if (!button || (event.detail > 1 && shown !== clickedOn && !["back", "skip"].includes(button.dataset.do))) return;
  clickedOn = shown;
  if (event.detail) button.blur();
  if (button.dataset.do) perform(button.dataset.do);
  else choose(button);
});

element("gold")?.addEventListener("submit", ({ submitter, target }) => {
  if (submitter.value !== "gold") return;
  const given = [...target.querySelectorAll("select")].filter((select) => select.value);
  const answers = Object.fromEntries(given.map((select) => [select.dataset.key, select.value]));
  const body = { items: [nameOf(cards[position])], answers, explanation: element("explanation").value };
  settle({ outcome: "gold", decision: answers }, ["decisions/", body], null);
  perform("stay");
});
element("gold")?.addEventListener("close", () => cards[position] && sheet.activate(sheet.active));
addEventListener("beforeunload", (event) => sender.waiting.length && event.preventDefault());
addEventListener("pageshow", (event) => event.persisted && location.reload());

perform("stay");
