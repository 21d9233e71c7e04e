import assert from "node:assert/strict";
import { test } from "node:test";
import { sendLeftovers, unsaved } from "../../static/workspace/saving/leftovers.js";
import { Outbox } from "../../static/workspace/saving/outbox.js";
import { rebase } from "../../static/workspace/saving/rebase.js";
import { labels, span } from "./cast.js";

function storage(room = Infinity) {
  const items = new Map();
  return {
    get length() {
      return items.size;
    },
    key: (index) => [...items.keys()].sort()[index],
    getItem: (key) => items.get(key) ?? null,
    removeItem: (key) => items.delete(key),
    setItem(key, value) {
      if (items.size >= room) throw new Error("full");
      items.set(key, value);
    },
  };
}

const ids = (changes) => changes.map((change) => change.id);
const edit = (id, ...pairs) => ({
  id,
  kind: "edit",
  active_ms: 5,
  edits: pairs.map(([before, after]) => ({ before, after })),
});

test("a new tab finds what a closed one left, in order, and only its own person's", () => {
  const shared = storage();
  const closed = new Outbox(shared, "1", "/a");
  for (const id of ["z", "b", "m"]) closed.put({ id });
  closed.put({ id: "z", revision: 4 });
  closed.remove("b");
  assert.deepEqual(new Outbox(shared, "1", "/a").adopt(), [{ id: "z", revision: 4 }, { id: "m" }]);
  assert.deepEqual(new Outbox(shared, "12", "/a").adopt(), []);
  assert.deepEqual(new Outbox(shared, "1", "/b").adopt(), []);
});

test("a full storage loses nothing while the tab is open, and says that it is not safe to close", () => {
  const outbox = new Outbox(storage(1), "1", "/a");
  outbox.put({ id: "a" });
  assert.ok(outbox.safe);
  outbox.put({ id: "b" });
  assert.deepEqual([ids(outbox.changes), outbox.safe], [["a", "b"], false]);
  outbox.remove("b");
  assert.ok(outbox.safe);
});

test("large changes go in several requests, in order, and the largest goes alone", () => {
  const outbox = new Outbox(null, "1", "/a");
  for (const [id, count] of Object.entries({ a: 14_000, b: 6000, c: 1, d: 6000, e: 0 }))
    outbox.put({ id, edits: Array(count) });
  const requests = [];
  while (outbox.changes.length) {
    requests.push(ids(outbox.next).join(""));
    for (const id of requests.at(-1)) outbox.remove(id);
  }
  assert.deepEqual(requests, ["a", "bc", "de"]);
});

test("edits that still fit are played again, and the others are conflicts that keep their time", () => {
  const [theirs, gone, mine] = [span(0, 4, "drug"), span(0, 4, "ill"), span(9, 12, "ill")];
  const result = rebase(labels, { spans: [theirs], shown: [gone], revision: 7, state: "open" }, [
    edit("moved", [gone, span(0, 8, "ill")]),
    edit("crossing", [null, span(2, 6, "ill")]),
    edit("the same", [gone, theirs]),
    edit("apart", [null, mine]),
    { id: "done", kind: "submit", edits: [] },
  ]);
  assert.deepEqual([result.annotations.spans, result.revision, result.state], [[theirs, mine], 8, "finished"]);
  assert.deepEqual(
    result.conflicts.map(({ after }) => after.end),
    [8, 6],
  );
  assert.deepEqual(
    result.changes.map(({ kind, revision }) => `${kind} ${revision}`),
    ["time 7", "time 7", "time 7", "edit 7", "submit 8"],
  );
  assert.equal(result.changes[0].active_ms, 5);
});

test("what a deleted batch left is told of once, is kept, and is saved if the batch comes back", async (t) => {
  let status = 404;
  t.mock.method(globalThis, "fetch", async () => Response.json({ outcomes: [{ status: "applied" }] }, { status }));
  for (const [name, value] of Object.entries({ localStorage: storage(), document: { cookie: "" }, navigator: {} }))
    Object.defineProperty(globalThis, name, { value, configurable: true });
  new Outbox(globalThis.localStorage, "1", "/sync", "/page").put(edit("a"));
  const visit = async () => unsaved("1", (await sendLeftovers("1")).gone);
  const first = await visit();
  assert.deepEqual([first.waiting, first.isStranded], [[], true]);
  first.acknowledge();
  assert.equal((await visit()).isStranded, false);
  status = 503;
  assert.equal((await visit()).waiting[0].page, "/page");
  status = 200;
  assert.equal((await sendLeftovers("1")).applied, 1);
});
