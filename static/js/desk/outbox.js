// Answers that the server has not yet acknowledged. They are in localStorage before anything else happens, one key
// each, so that a reload or a second tab loses none.

export class Outbox {
  #sequence = 0;

  constructor(prefix) {
    this.prefix = prefix;
    this.entries = [];
    this.adopt(0);
  }

  // Take over what an earlier page or another tab has left unsent for this many milliseconds.
  adopt(age) {
    const isOld = (key) => Date.now() - parseInt(key.slice(this.prefix.length), 10) >= age;
    const left = Object.keys(localStorage)
      .filter((key) => key.startsWith(this.prefix) && (!age || isOld(key)))
      .filter((key) => !this.entries.some((entry) => entry.key === key));
    this.entries.push(...left.sort().map((key) => JSON.parse(localStorage.getItem(key))).filter(Boolean));
    return left.length;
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
