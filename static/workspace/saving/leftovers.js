// Sends what closed tabs left in the outbox, from any other page of the same person.

/** @import { Reply } from "../types.js" */
import { callInTurn } from "./http.js";
import { browserStorage, Outbox, storedEntries } from "./outbox.js";

/**
 * A change that the server does not take stays, until its own workspace can play it again or show the conflict.
 * @param {string} owner @param {string} [besides] the address that this page's own outbox sends to
 * @returns {Promise<number>} how many changes were news to the server
 */
export async function sendLeftovers(owner, besides) {
  const storage = browserStorage();
  let applied = 0;
  for (const url of new Set(storedEntries(storage, owner).map((entry) => entry.url))) {
    if (url === besides) continue;
    const outbox = new Outbox(storage, owner, url);
    outbox.adopt();
    for (let taken = true; taken && outbox.changes.length;) {
      const changes = outbox.next;
      /** @type {Reply | null} */
      const reply = await callInTurn(url, { owner, changes }).catch(() => null);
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
  return applied;
}
