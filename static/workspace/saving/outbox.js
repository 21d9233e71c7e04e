// Changes that the server has not confirmed yet. Each is written to the browser's storage before anything else
// happens, under a key of its own, so that two tabs never write over each other.

/** @import { Change } from "../types.js" */
/** @import { Shelf } from "./storage.js" */
import { keysUnder, store } from "./storage.js";

/** @typedef {{url: string, page?: string, order: number, change: Change}} Entry */

/** How many go in one request. One that was too large for the server would hold up the outbox for good. */
const [MAX_CHANGES, MAX_EDITS] = [200, 10_000];

/** @param {string} owner */
const prefixOf = (owner) => `forelabel.outbox.${owner}.`;

/** All that this person's tabs have stored, oldest first. @param {Shelf | null} storage @param {string} owner @returns {Entry[]} */
export function storedEntries(storage, owner) {
  return keysUnder(storage, prefixOf(owner))
    .flatMap((key) => JSON.parse(storage?.getItem(key) ?? "[]"))
    .sort((one, other) => one.order - other.order);
}

export class Outbox {
  /** @type {Map<string, Entry>} */
  #entries = new Map();
  /** The ids of changes that the storage would not take. */
  #unstored = new Set();
  #order = 0;

  /** @param {Shelf | null} storage @param {string} owner @param {string} url where its changes go @param {string} [page] where they are made */
  constructor(storage, owner, url, page) {
    this.page = page;
    this.storage = storage;
    this.owner = owner;
    this.url = url;
  }

  get changes() {
    return Array.from(this.#entries.values(), (entry) => entry.change);
  }

  /** The oldest changes, as many as go in one request. */
  get next() {
    let edits = 0;
    return this.changes
      .slice(0, MAX_CHANGES)
      .filter((change, index) => (edits += change.edits.length) <= MAX_EDITS || index === 0);
  }

  /** Whether closing the tab now would lose nothing. */
  get safe() {
    return this.#unstored.size === 0;
  }

  /** Takes on what other tabs left, and returns it. If such a tab is still open, the ids make sending twice harmless. */
  adopt() {
    const left = storedEntries(this.storage, this.owner).filter(
      ({ url, change }) => url === this.url && !this.#entries.has(change.id),
    );
    for (const entry of left) {
      this.#entries.set(entry.change.id, entry);
      this.#order = Math.max(this.#order, entry.order);
    }
    return left.map((entry) => entry.change);
  }

  /** Adds a change, or replaces the one with its id. @param {Change} change */
  put(change) {
    const order = this.#entries.get(change.id)?.order ?? (this.#order = Math.max(this.#order + 1, Date.now()));
    const entry = { url: this.url, page: this.page, order, change };
    this.#entries.set(change.id, entry);
    if (store(this.storage, prefixOf(this.owner) + change.id, JSON.stringify(entry))) this.#unstored.delete(change.id);
    else this.#unstored.add(change.id); // it is still sent, and the page warns before it closes
  }

  /** @param {string} id */
  remove(id) {
    this.#entries.delete(id);
    this.#unstored.delete(id);
    this.storage?.removeItem(prefixOf(this.owner) + id);
  }
}
