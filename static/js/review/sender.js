// Tells the server of each step in order, so that the lead never waits and an undo cannot overtake what it undoes.
import { call } from "../desk/api.js";

const RETRY = 3000;

export class Sender {
  waiting = [];
  state = "saved";

  constructor(task, changed) {
    Object.assign(this, { task, changed });
  }

  send(path, body, refused) {
    if (this.waiting.push({ path, body, refused }) === 1) this.#run();
  }

  // Resolves to the API's own reply, however long that takes. Every request here is harmless when it is repeated.
  async insist(method, path, body) {
    for (;;) {
      const reply = await call(method, `tasks/${this.task}/${path}`, body);
      if (reply.status && reply.status !== 401 && reply.status < 500) return reply;
      this.#become(reply.status === 401 ? "signed-out" : "offline");
      await new Promise((resolve) => setTimeout(resolve, RETRY));
      this.state = this.waiting.length ? this.state : "saved";
    }
  }

  async #run() {
    this.state = "saving";
    while (this.waiting.length) {
      const { path, body, refused } = this.waiting[0];
      const reply = await this.insist("POST", path, body);
      if (reply.status !== 200) refused(reply.body.detail ?? Object.values(reply.body).join(" "));
      this.waiting.shift();
      this.#become(this.waiting.length ? "saving" : "saved");
    }
  }

  #become(state) {
    this.state = state;
    this.changed();
  }
}
