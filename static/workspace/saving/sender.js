// Keeps one request under way for as long as there is something to send or to fetch, and tries again when it fails.

/** @import { Reply, Request } from "../types.js" */

const RETRY_MS = [250, 500, 1000, 2000, 4000];

/** @typedef {"offline" | "signed-out" | "no-access" | "server"} Trouble */

/** @param {number | undefined} status @returns {Trouble} */
function troubleOf(status) {
  if (!status) return "offline";
  if (status === 404) return "no-access";
  return [401, 403, 409].includes(status) ? "signed-out" : "server";
}

export class Sender {
  /** @type {Trouble | null} */
  trouble = null;
  busy = false;
  #failures = 0;
  #timer = 0;

  /**
   * @param {(request: Request) => Promise<Reply>} post
   * @param {{nextRequest(): Request | null, receive(reply: Reply, request: Request): void, changed(): void}} client
   */
  constructor(post, client) {
    this.post = post;
    this.client = client;
  }

  async send() {
    const request = this.busy ? null : this.client.nextRequest();
    if (!request) return;
    clearTimeout(this.#timer);
    this.busy = true;
    try {
      this.client.receive(await this.post(request), request);
      this.trouble = null;
      this.#failures = 0;
    } catch (error) {
      this.trouble = troubleOf(/** @type {{status?: number}} */ (error).status);
      this.#timer = setTimeout(() => this.send(), RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)]);
    }
    this.busy = false;
    if (!this.trouble) this.send();
    this.client.changed();
  }
}
