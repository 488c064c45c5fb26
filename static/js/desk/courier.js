// Carries the outbox to the server, one answer at a time and in order, and brings back the next items.
import { call } from "./api.js";

const ITEMS_AHEAD = 8;
const LONGEST_PAUSE = 8000;

export class Courier {
  state = "saving";
  #busy = false;
  #wantsItems = true;
  #pause = 0;
  #timer;

  // `desk` has acknowledge(id, revision), receive(reply), resolve(entry, saved, detail) and changed().
  constructor(task, outbox, desk) {
    Object.assign(this, { task, outbox, desk });
  }

  fetchItems() {
    this.#wantsItems = true;
    this.run();
  }

  async run() {
    if (this.#busy) return;
    this.#busy = true;
    clearTimeout(this.#timer);
    let trouble = null;
    while (!trouble && (this.outbox.first() || this.#wantsItems)) {
      if (this.state === "saved" && this.outbox.size) this.#show("saving");
      trouble = await (this.outbox.size ? this.#deliver(this.outbox.first()) : this.#claim());
      this.#show(trouble ?? (this.outbox.size ? "saving" : "saved"));
    }
    this.#busy = false;
    if (!trouble) this.#show("saved");
    this.#pause = trouble ? Math.min(2 * this.#pause || 500, LONGEST_PAUSE) : 0;
    if (trouble) this.#timer = setTimeout(() => this.run(), this.#pause);
  }

  #show(state) {
    this.state = state;
    this.desk.changed();
  }

  async #claim() {
    return this.#receive(await call("POST", `tasks/${this.task}/claim/`, { count: ITEMS_AHEAD }));
  }

  async #deliver(entry) {
    // Answers that wait behind this one still hold their leases, so ask for that many more.
    const claim = ITEMS_AHEAD + this.outbox.size - 1;
    const reply = await call("PUT", `assignments/${entry.card.id}/`, { ...entry.body, claim });
    if (reply.status === 400 || reply.status === 409) return this.#refused(entry, reply.body.detail);
    if (reply.body?.assignments) {
      this.outbox.remove(entry);
      this.desk.acknowledge(entry.card.id, reply.body.revision);
    }
    return this.#receive(reply);
  }

  async #refused(entry, detail) {
    const saved = await call("GET", `assignments/${entry.card.id}/`);
    if (saved.status !== 200) return troubleOf(saved);
    if (this.outbox.first() !== entry) return null; // Another tab delivered it, and has revised it since.
    this.#show("refused");
    await this.desk.resolve(entry, saved.body, detail);
    this.#wantsItems = true;
    return null;
  }

  #receive(reply) {
    if (reply.status !== 200 || !reply.body?.assignments) return troubleOf(reply);
    this.#wantsItems = false;
    this.desk.receive(reply.body);
    return null;
  }
}

// 404 is what someone else's sign-in gets for our items, and only strangers get 429.
// The answers stay, for when their owner is back.
function troubleOf({ status }) {
  return [401, 403, 404, 429].includes(status) ? "signed-out" : "offline";
}
