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

  // Take the server's word for an item. One that it has no answer to comes round again with the next claim.
  correct(saved) {
    const place = this.cards.indexOf(this.find(saved.id));
    if (saved.answers || place < 0) return Object.assign(this.cards[place] ?? {}, saved);
    this.cards.splice(place, 1);
    if (place < this.position) this.position -= 1;
    return saved;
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
