// What becomes of concepts and attributes when a span changes, and when a change is repeated.

import assert from "node:assert/strict";
import { test } from "node:test";
import { repetition } from "../../static/workspace/editor/repeat.js";
import { editing, span } from "./cast.js";

const suggested = (start, end, label, details) => span(start, end, label, { source: "list", ...details });
const [GROW, SHRINK] = [{ by: 1 }, { by: -1 }];
const SHRINK_START = { by: 1, edge: "start" };
const CAUSE = { type: "cause" };
const details = (page) => page.editor.spans.map(({ attributes, concept }) => ({ ...attributes, concept }));

test("a suggested concept goes with its words, however the span was touched before", () => {
  const start = () => editing("chest pain and ache", suggested(0, 10, "ill", { concept: "C" })).tab();
  const concepts = (page) => page.editor.spans.map(({ concept }) => concept);
  assert.deepEqual(concepts(start().run("extend", SHRINK_START)), [undefined]);
  assert.deepEqual(concepts(start().run("reshape", [[6, 10]])), [undefined]);
  assert.deepEqual(concepts(start().select(15, 19).run("addFragment")), [undefined]);
  const typed = () => start().run("setAttribute", { name: "type", value: "cause" });
  assert.deepEqual(details(typed().run("extend", GROW)), [{ ...CAUSE, concept: undefined }]);
  assert.deepEqual(concepts(typed().run("label", "drug")), [undefined]);
});

test("details are found again for words that were suggested, here or elsewhere in the text", () => {
  const offers = [suggested(0, 10, "ill", { concept: "C" }), suggested(12, 16, "ill", { concept: "P" })];
  const page = editing("chest pain, pain", ...offers).tab();
  assert.equal(page.run("extend", SHRINK).run("extend", GROW).editor.spans[0].concept, "C");
  assert.equal(page.run("extend", SHRINK_START).editor.spans[0].concept, "P");
  assert.deepEqual(page.editor.fallout.doubtful, []);
  assert.equal(page.run("extend", GROW).editor.spans[0].concept, undefined);
});

test("a suggested value stays only while it is whole in the words, with nothing new beside it", () => {
  const attributes = { amount: "48", unit: "mg", magnitude: "mass" };
  const start = () => editing("24-48 mg/kg", suggested(3, 8, "dose", { attributes })).tab();
  assert.deepEqual(start().run("reshape", [[0, 8]]).editor.spans[0].attributes, { unit: "mg" });
  const page = start().run("extend", GROW);
  assert.deepEqual(page.editor.spans[0].attributes, { amount: "48" });
  assert.deepEqual(page.run("reshape", [[6, 11]]).editor.spans[0].attributes, undefined);
  assert.deepEqual(
    page.editor.fallout.cleared.map(([name]) => name),
    ["unit", "magnitude", "amount"],
  );
});

test("what a person chose stays on other words, and they are asked to check it", () => {
  const page = editing("24-48 horas", suggested(0, 11, "dose", { concept: "C" }))
    .tab()
    .run("setAttribute", { name: "amount", value: "24-48" })
    .run("setConcept", { concept: "MINE" })
    .run("extend", SHRINK_START);
  assert.deepEqual(details(page), [{ amount: "24-48", concept: "MINE" }]);
  assert.deepEqual(page.editor.fallout.doubtful, ["24-48", "MINE"]);
});

test("a new label keeps a person's concept by either way of giving it, and tells of the values that it lacks", () => {
  const start = () => editing("gout", span(0, 4, "ill", { attributes: CAUSE, concept: "MINE" }));
  for (const page of [start().tab(), start().select(0, 4)]) {
    assert.deepEqual(details(page.run("label", "drug")), [{ concept: "MINE" }]);
    assert.deepEqual(page.editor.fallout.cleared, [["type", "cause"]]);
  }
});

test("a span that is swallowed on the way is still told of at the end, with the steps to undo", () => {
  const swallowed = span(2, 3, "drug");
  const page = editing("a b c d", span(0, 1, "ill"), swallowed)
    .tab()
    .run("extend", GROW)
    .run("extend", GROW);
  assert.deepEqual([page.editor.fallout.replaced, page.editor.fallout.steps], [[swallowed], 2]);
  assert.deepEqual(page.run("remove").editor.fallout.replaced, []);
});

test("repeating a value changes that alone, and not where the person chose another", () => {
  const effect = { attributes: { type: "effect" } };
  const page = editing(
    "flu flu flu flu",
    span(0, 3, "ill"),
    span(4, 7, "ill", { concept: "MINE" }),
    span(8, 11, "ill", effect),
  )
    .tab()
    .run("setAttribute", { name: "type", value: "cause" });
  assert.equal(repetition(page.editor).mentions.length, 2);
  assert.deepEqual(
    details(page.run("repeat")).map(({ type, concept }) => [type, concept]),
    [
      ["cause", undefined],
      ["cause", "MINE"],
      ["effect", undefined],
      ["cause", undefined],
    ],
  );
});

test("repeating a resize keeps each mention's own details, and drops those of its suggestion", () => {
  const page = editing(
    "chest pain, chest pain",
    suggested(0, 10, "ill", { concept: "C" }),
    suggested(12, 22, "ill", { concept: "C", attributes: CAUSE }),
  );
  page.tab().run("extend", SHRINK_START).run("repeat");
  assert.deepEqual(page.editor.spans, [span(6, 10, "ill"), span(18, 22, "ill", { attributes: CAUSE })]);
});

test("a span of any length can be repeated", () => {
  const half = "Some words on gout. ".repeat(2000);
  const page = editing(half + half)
    .select(0, 39_998)
    .run("label", "ill");
  assert.deepEqual(repetition(page.editor).mentions, [[40_000, 79_998]]);
});

test("repeating a new span puts none inside a longer span of its own label, though they may nest", () => {
  const page = editing("mg; 20 mg; mg daily", span(4, 9, "dose"), span(11, 19, "unit")).select(0, 2);
  assert.deepEqual(page.run("label", "unit").run("repeat").marked, [
    "mg:unit",
    "20 mg:dose",
    "mg:unit",
    "mg daily:unit",
  ]);
});
