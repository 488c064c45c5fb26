// The item in view and the answers being given to it. Users' text goes into the page as text only.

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
    this.questions = [...root.querySelectorAll("[data-question]")];
  }

  get isComplete() {
    return this.questions.every((question) => question.dataset.question in this.draft);
  }

  show(card, draft) {
    this.draft = draft;
    for (const element of this.root.querySelectorAll("[data-parts]")) writeParts(element, card.reading.parts);
    for (const element of this.root.querySelectorAll("[data-slot]")) {
      element.textContent = card.reading.slots[element.dataset.slot] ?? `{${element.dataset.slot}}`;
    }
    this.activate(Math.max(0, this.#firstOpen()));
  }

  activate(place) {
    this.active = Math.min(Math.max(place, 0), this.questions.length - 1);
    this.questions.forEach((question, index) => {
      question.classList.toggle("active", index === this.active);
      for (const option of question.querySelectorAll("[data-option]")) {
        option.ariaPressed = this.draft[question.dataset.question] === option.dataset.option;
      }
    });
    if (!document.querySelector("dialog[open]")) this.questions[this.active].focus({ preventScroll: true });
  }

  optionAt(number) {
    return this.questions[this.active].querySelectorAll("[data-option]")[number - 1];
  }

  // Returns whether that finishes the item: it filled the last gap, or answered the last question of a full sheet.
  choose(option) {
    const question = option.closest("[data-question]");
    const place = this.questions.indexOf(question);
    const wasComplete = this.isComplete;
    this.draft[question.dataset.question] = option.dataset.option;
    if (this.isComplete && (!wasComplete || place === this.questions.length - 1)) return true;
    this.activate(wasComplete ? place + 1 : this.#firstOpen(place));
    return false;
  }

  // Takes back the answer before the active question. False when there is none.
  undo() {
    if (!this.active) return false;
    if (!this.isComplete) delete this.draft[this.questions[this.active - 1].dataset.question];
    this.activate(this.active - 1);
    return true;
  }

  describe(answers) {
    const labels = this.questions.map((question) =>
      [...question.querySelectorAll("[data-option]")].find((each) => each.dataset.option === answers?.[question.dataset.question]),
    );
    return labels.map((option) => option?.lastChild.textContent ?? "–").join(" · ");
  }

  #firstOpen(after = -1) {
    const open = this.questions.map((question) => !(question.dataset.question in this.draft));
    return open.includes(true, after + 1) ? open.indexOf(true, after + 1) : open.indexOf(true);
  }
}
