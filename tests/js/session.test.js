import assert from "node:assert/strict";
import { test } from "node:test";
import { selectedQuote } from "../../static/workspace/editor/selection.js";
import { LABELS, link, sessionOn, settled, span } from "./cast.js";

const worksheet = (id, more) => ({
  ...{ id, text: "gout after aspirin", purpose: "label", state: "open", revision: 0 },
  ...{ spans: [], shown: null, questions: [], ...more },
});
const overview = (ids, more) => ({ outline: ids.map((id) => [id, "open"]), labels: LABELS, answers: [], ...more });

/** A session whose server answers only when the test says what. */
function working(...worksheets) {
  const requests = [];
  const post = (request) => new Promise((resolve) => requests.push({ ...request, resolve }));
  const start = { worksheets, overview: overview(worksheets.map(({ id }) => id)), at: 1, ahead: 3, behind: 3 };
  const session = sessionOn(start, post);
  async function answer(reply) {
    requests.shift().resolve({ outcomes: [], worksheets: [], unready: [], overview: null, ...reply });
    await settled();
    assert.equal(session.sender.trouble, null);
  }
  return { session, requests, answer };
}

test("a refresh is not answered by a request that was already under way", async () => {
  const { session, requests, answer } = working(worksheet(1));
  session.refresh();
  session.refresh();
  await answer({ worksheets: [worksheet(1)], overview: overview([1], { guidelines: "changed" }) });
  assert.deepEqual([requests[0].want, requests[0].overview], [[1], true]);
  await answer({ worksheets: [worksheet(1)], overview: overview([1], { guidelines: "" }) });
  assert.deepEqual([session.overview.guidelines, requests], ["", []]);
});

test("a document that was withdrawn as it was finished returns when the server hands it back", async () => {
  const { session, requests, answer } = working(worksheet(1), worksheet(2));
  session.refresh();
  session.finish();
  await answer({ overview: overview([2]) });
  await answer({ outcomes: [{ status: "refused", reason: "Theirs came first." }], worksheets: [worksheet(1)] });
  assert.ok(requests[0].overview);
  await answer({ overview: overview([1, 2]) });
  assert.deepEqual([session.ids, requests], [[1, 2], []]);
});

test("a save of spans alone says nothing of kinds, nor does its undo", async () => {
  const { session, requests, answer } = working(worksheet(1, { spans: [span(0, 4, "ill")] }));
  session.run("nextSpan", { by: 1 });
  session.run("remove");
  session.run("undo");
  const sent = () => JSON.stringify(requests[0].changes[0].edits);
  assert.equal(sent(), '[{"before":{"start":0,"end":4,"label":"ill"},"after":null}]');
  await answer({ outcomes: [{ status: "applied" }] });
  assert.equal(sent(), '[{"before":null,"after":{"start":0,"end":4,"label":"ill"}}]');
});

test("what was shown is read in each of its forms", () => {
  const spans = [span(0, 4, "ill"), span(11, 18, "drug")];
  const relations = [link("causes", spans[1], spans[0])];
  const shown = (form) => working(worksheet(1, { spans, relations, shown: form })).session.worksheet.shown;
  assert.deepEqual(shown(null), { spans, relations, categories: [] });
  assert.deepEqual(shown([]), { spans: [], relations: [], categories: [] });
  assert.deepEqual(shown({ categories: [{ label: "a" }] }), { spans: [], relations: [], categories: [{ label: "a" }] });
});

test("a label of any kind that the page does not know makes it ask for the overview", async () => {
  const { session, requests, answer } = working(worksheet(1));
  session.lookUp("Atlas");
  await answer({ outcomes: [{ status: "applied" }], worksheets: [worksheet(1, { categories: [{ label: "new" }] })] });
  assert.ok(requests[0].overview);
});

test("a link's place is selected once its document is in hand, as a span if there is one", async () => {
  const { session, answer } = working(worksheet(1));
  session.goTo(1, [11, 99]);
  assert.equal(selectedQuote(session.worksheet), "aspirin");
  session.outline.set(2, "open");
  session.goTo(2, [0, 4]);
  await answer({ worksheets: [worksheet(2, { spans: [span(0, 4, "ill")] })] });
  assert.equal(session.worksheet.editor.selection.key, "0,4:ill");
});

test("one document that was taken away makes the page drop the others that it holds", async () => {
  const { session, requests, answer } = working(worksheet(1), worksheet(2), worksheet(3));
  session.finish();
  await answer({ outcomes: [{ status: "applied", withdrawn: true }] });
  assert.ok(requests[0].overview);
  await answer({ overview: overview([], { outline: [[1, "finished"]] }) });
  assert.deepEqual([session.ids, session.activeId], [[1], null]);
});

test("so does one that it asked for and did not get", async () => {
  const { session, requests, answer } = working(worksheet(1), worksheet(2));
  session.outline.set(3, "waiting");
  session.move(1);
  await answer({});
  assert.ok(requests[0].overview);
});

test("a refused finish leaves nothing to reopen, and its card goes at the next try, unlike a refused edit's", async () => {
  const { session, answer } = working(worksheet(1), worksheet(2));
  const lost = { worksheet: 1, reason: "No overlaps.", refused: { before: null, after: span(0, 4, "ill") } };
  session.conflicts.add(lost);
  session.finish();
  assert.equal(session.justLeft, 1);
  await answer({ outcomes: [{ status: "refused", reason: "A value is missing." }], worksheets: [worksheet(1)] });
  assert.deepEqual([session.justLeft, session.conflicts.all.length], [null, 2]);
  session.open(1);
  session.finish();
  assert.deepEqual(session.conflicts.all, [lost]);
});
