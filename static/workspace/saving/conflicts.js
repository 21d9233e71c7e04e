// Edits that could not be made. They stay in the browser's storage until the person has decided on them.

/** @import { Conflict } from "../types.js" */
/** @import { Outbox } from "./outbox.js" */
import { keysUnder, store } from "./storage.js";

export class Conflicts {
  /** By storage key, which the content decides, so two tabs that meet one conflict keep it once. @type {Map<string, Conflict>} */
  #open = new Map();

  /** @param {Outbox} outbox */
  constructor({ storage, owner, url }) {
    this.storage = storage;
    this.prefix = `forelabel.conflict.${owner}.${url}.`;
    for (const key of keysUnder(storage, this.prefix)) this.#open.set(key, JSON.parse(key.slice(this.prefix.length)));
  }

  get all() {
    return [...this.#open.values()];
  }

  /** @param {Conflict} conflict */
  add(conflict) {
    const key = this.prefix + JSON.stringify(conflict);
    this.#open.set(key, conflict);
    store(this.storage, key, "");
  }

  /** @param {Conflict} conflict */
  remove(conflict) {
    const key = this.prefix + JSON.stringify(conflict);
    this.#open.delete(key);
    this.storage?.removeItem(key);
  }

  /** Why a finish or a skip was refused is old news once the person tries again. A refused edit stays. @param {number} id */
  dropRefusedEnding(id) {
    for (const one of this.all) if (one.worksheet === id && one.reason && !one.refused) this.remove(one);
  }
}
