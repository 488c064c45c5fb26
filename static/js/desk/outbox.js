// Answers that the server has not yet acknowledged. They are in localStorage before anything else happens, one key
// each, so that a reload or a second tab loses none.

export class Outbox {
  #sequence = 0;

  constructor(prefix) {
    this.prefix = prefix;
    this.entries = Object.keys(localStorage)
      .filter((key) => key.startsWith(prefix))
      .sort()
      .map((key) => JSON.parse(localStorage.getItem(key)));
  }

  get size() {
    return this.entries.length;
  }

  // The oldest entry that no other tab has delivered meanwhile.
  first() {
    while (this.size && this.entries[0].stored && localStorage.getItem(this.entries[0].key) === null) {
      this.entries.shift();
    }
    return this.entries[0];
  }

  add(card, body) {
    const order = `${Date.now()}:${String(this.#sequence++).padStart(8, "0")}:${Math.random()}`;
    const entry = { key: this.prefix + order, card: structuredClone(card), body, stored: true };
    try {
      localStorage.setItem(entry.key, JSON.stringify(entry));
    } catch {
      entry.stored = false; // Storage is full. The page still sends it, and warns before it is closed.
    }
    this.entries.push(entry);
  }

  about(id) {
    return this.entries.filter((entry) => entry.card.id === id);
  }

  remove(...entries) {
    for (const entry of entries) localStorage.removeItem(entry.key);
    this.entries = this.entries.filter((entry) => !entries.includes(entry));
  }
}
