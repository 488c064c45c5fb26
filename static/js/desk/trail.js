// The items of this sitting in order: those behind the annotator, the one in view, and those leased ahead.

export class Trail {
  constructor(history) {
    this.cards = history;
    this.position = history.length;
  }

  get current() {
    return this.cards[this.position];
  }

  find(id) {
    return this.cards.find((card) => card.id === id);
  }

  // Take an item that was answered before a reload, and whose answer is still in the outbox.
  restore(card) {
    if (this.find(card.id)) Object.assign(this.find(card.id), card);
    else this.position = this.cards.push(card);
  }

  // `leased` is everything that the server holds open for this person. What it lacks was answered elsewhere or given away.
  update(leased) {
    const held = new Set(leased.map((card) => card.id));
    this.cards = this.cards.filter((card, place) => place <= this.position || isHandled(card) || held.has(card.id));
    this.cards.push(...leased.filter((card) => !this.find(card.id)));
  }

  back() {
    this.position = Math.max(0, this.position - 1);
  }

  forward() {
    this.position = Math.min(this.cards.length, this.position + 1);
  }
}

export function isHandled(card) {
  return Boolean(card.answers || card.skipped);
}
