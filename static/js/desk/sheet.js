// The item in view and the answers being given to it. Users' text goes into the page as text only.

const HAS_A_WORD = /[\p{L}\p{N}]/u;
const all = (root, selector) => [...root.querySelectorAll(selector)];
const keyOf = (question) => question.dataset.question;
const typedText = (answer) => [answer ?? []].flat().join(", ");

export function writeParts(element, parts) {
  element.replaceChildren(
    ...parts.map(([text, role]) =>
      role ? Object.assign(document.createElement("b"), { className: role, textContent: text }) : text,
    ),
  );
}

export class Sheet {
  draft = {};
  active = 0;

  constructor(root) {
    this.root = root;
    this.questions = all(root, "[data-question]");
    this.needsDistinctAnswers = "distinct" in root.dataset;
    root.addEventListener("input", ({ target }) => {
      const key = keyOf(target.closest("[data-question]"));
      if (HAS_A_WORD.test(target.value)) this.draft[key] = target.value;
      else delete this.draft[key];
    });
    root.addEventListener("focusin", ({ target }) => {
      const place = this.questions.indexOf(target.closest("[data-question]"));
      if (place >= 0) this.#mark(place);
    });
  }

  get isComplete() {
    return this.questions.every((question) => this.#isAnswered(question));
  }

  show(card, draft) {
    this.draft = draft;
    writeParts(this.root.querySelector("[data-parts]"), card.reading.parts);
    for (const slot of all(this.root, "[data-slot]")) {
      slot.textContent = card.reading.slots[slot.dataset.slot] ?? `{${slot.dataset.slot}}`;
    }
    for (const option of all(this.root, "[data-option]")) option.hidden = !option.lastElementChild.textContent;
    for (const input of all(this.root, "input")) input.value = typedText(draft[keyOf(input.closest("[data-question]"))]);
    this.activate(Math.max(0, this.#firstOpen()));
  }

  activate(place) {
    this.#mark(Math.min(Math.max(place, 0), this.questions.length - 1));
    if (document.querySelector("dialog[open]")) return;
    const question = this.questions[this.active];
    (question.querySelector("input") ?? question).focus({ preventScroll: true });
    question.scrollIntoView({ block: "nearest" });
  }

  optionFor(digit) {
    const options = all(this.questions[this.active], "[data-option]");
    return options.find((option) => option.querySelector("kbd")?.textContent === String(digit) && !option.hidden);
  }

  // Returns whether that finishes the item: it filled the last gap, or answered the last question of a full sheet.
  choose(option) {
    if (option.ariaDisabled === "true") return false;
    const question = option.closest("[data-question]");
    for (const [key, answer] of this.needsDistinctAnswers ? Object.entries(this.draft) : []) {
      if (answer === option.dataset.option && key !== keyOf(question)) delete this.draft[key];
    }
    const wasComplete = this.isComplete;
    this.draft[keyOf(question)] = option.dataset.option;
    return this.#moveOn(question, wasComplete);
  }

  // The same for the words typed into a question.
  confirm(question = this.questions[this.active]) {
    return this.#isAnswered(question) && this.#moveOn(question, this.isComplete);
  }

  // Takes back the choice before the active question; typed words stay, to be edited. False when there is none.
  undo() {
    const previous = this.questions[this.active - 1];
    if (!previous) return false;
    if (!this.isComplete && !previous.querySelector("input")) delete this.draft[keyOf(previous)];
    this.activate(this.active - 1);
    return true;
  }

  describe(card, answers) {
    const describeOne = (question) => {
      const answer = answers?.[keyOf(question)];
      const wording = all(question, "[data-option]").find((each) => each.dataset.option === answer)?.lastElementChild;
      const words = [...(wording?.childNodes ?? [])].map((node) => card.reading.slots[node.dataset?.slot] ?? node.textContent);
      return words.join("") || typedText(answer) || "–";
    };
    return this.questions.map(describeOne).join(" · ");
  }

  #isAnswered(question) {
    return Object.hasOwn(this.draft, keyOf(question));
  }

  #moveOn(question, wasComplete) {
    const place = this.questions.indexOf(question);
    if (this.isComplete && (!wasComplete || place === this.questions.length - 1)) return true;
    this.activate(wasComplete ? place + 1 : this.#firstOpen(place));
    return false;
  }

  #firstOpen(after = -1) {
    const open = this.questions.map((question) => !this.#isAnswered(question));
    return open.includes(true, after + 1) ? open.indexOf(true, after + 1) : open.indexOf(true);
  }

  #mark(place) {
    this.active = place;
    const taken = [];
    this.questions.forEach((question, index) => {
      const answer = this.draft[keyOf(question)];
      question.classList.toggle("active", index === place);
      for (const option of all(question, "[data-option]")) {
        option.ariaPressed = answer === option.dataset.option;
        option.ariaDisabled = this.needsDistinctAnswers && taken.includes(option.dataset.option);
      }
      taken.push(answer);
    });
  }
}
