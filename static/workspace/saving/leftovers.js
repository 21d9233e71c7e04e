// Sends what closed tabs left in the outbox, from any other page of the same person.

/** @import { Reply } from "../types.js" */
import { callInTurn } from "./http.js";
import { Outbox, storedEntries } from "./outbox.js";
import { browserStorage, store } from "./storage.js";

/**
 * A change that the server does not take stays, until its own workspace can play it again or show the conflict.
 * @param {string} owner @param {string} [besides] the address that this page's own outbox sends to
 * @returns {Promise<{applied: number, gone: Set<string>}>} how many changes were news to the server, and the addresses
 * whose batch was deleted or taken away. Their changes stay too, since it may come back
 */
export async function sendLeftovers(owner, besides) {
  const [storage, gone] = [browserStorage(), new Set()];
  let applied = 0;
  for (const url of new Set(storedEntries(storage, owner).map((entry) => entry.url))) {
    if (url === besides) continue;
    const outbox = new Outbox(storage, owner, url);
    outbox.adopt();
    for (let taken = true; taken && outbox.changes.length;) {
      const changes = outbox.next;
      /** @type {Reply | undefined} */
      const reply = await callInTurn(url, { owner, changes }).catch(
        ({ status }) => void (status === 404 && gone.add(url)),
      );
      const saved = changes.filter((_, index) =>
        ["applied", "duplicate"].includes(reply?.outcomes[index].status ?? ""),
      );
      for (const change of saved) outbox.remove(change.id);
      applied +=
        reply?.outcomes.filter(({ status }, index) => status === "applied" && changes[index].kind !== "time").length ??
        0;
      taken = saved.length === changes.length;
    }
  }
  return { applied, gone };
}

/** @param {string} owner */
const toldKey = (owner) => `forelabel.told-of-stranded.${owner}`;

/** The stored work that its own page can still save, and that whose batch has gone, unless the person has been told of it. @param {string} owner @param {Set<string>} gone */
export function unsaved(owner, gone) {
  const storage = browserStorage();
  const work = storedEntries(storage, owner).filter(({ change }) => !["time", "lookup"].includes(change.kind));
  const [stranded, told] = [work.filter(({ url }) => gone.has(url)), storage?.getItem(toldKey(owner)) ?? ""];
  return {
    waiting: work.filter(({ url }) => !gone.has(url)),
    isStranded: stranded.some(({ change }) => !told.includes(change.id)),
    acknowledge: () => store(storage, toldKey(owner), stranded.map(({ change }) => change.id).join()),
  };
}
