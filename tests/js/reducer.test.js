import assert from "node:assert/strict";
import { test } from "node:test";
import { repetition } from "../../static/workspace/editor/repeat.js";
import { applyEdits } from "../../static/workspace/text/edits.js";
import { conflict } from "../../static/workspace/text/spans.js";
import { chance, editing, labels, randomCommand, span } from "./cast.js";

const RIGHT = { by: 1 };
const LEFT = { by: -1 };

test("from a fresh start, Right and Shift+Right both take the first word", () => {
  assert.deepEqual(editing(" lung cancer").run("nextWord", 1).run("label", "ill").marked, ["lung:ill"]);
  assert.deepEqual(editing(" lung cancer").run("extend", RIGHT).run("label", "ill").marked, ["lung:ill"]);
  assert.equal(editing("lung cancer risk").run("extend", RIGHT).run("extend", RIGHT).selected, "lung cancer");
  assert.equal(editing("lung cancer risk").run("nextWord", -1).selected, "risk");
});

test("a selection shrinks to one word and then grows the other way", () => {
  const page = editing("a bb ccc").select(2, 4).run("extend", RIGHT);
  assert.equal(page.run("extend", LEFT).selected, "bb");
  assert.equal(page.run("extend", LEFT).selected, "a bb");
  assert.equal(page.run("extend", RIGHT).selected, "bb");
});

test("Tab goes round, and goes on from a span that was removed", () => {
  const page = editing("a b c", span(0, 1, "ill"), span(2, 3, "ill"), span(4, 5, "ill"));
  assert.equal(page.tab(-1).selected, "c");
  assert.equal(page.tab().tab().run("remove").run("remove").tab().selected, "c");
  assert.deepEqual(page.marked, ["a:ill", "c:ill"]);
});

test("a span drawn over others replaces them in one step, but for those that may overlap", () => {
  const page = editing("MRI of gout", span(0, 3, "drug"), span(0, 3, "abbr"), span(7, 11, "drug"));
  const before = page.editor.spans;
  assert.deepEqual(page.run("selectAll").run("label", "ill").marked, ["MRI:abbr", "MRI of gout:ill"]);
  assert.deepEqual(page.run("undo").editor.spans, before);
  assert.equal(page.run("redo").marked.length, 2);
});

test("drawing on a span's own words re-labels it, and with its own label changes nothing", () => {
  const old = span(0, 4, "drug", { source: "list", concept: "X" });
  assert.deepEqual(editing("gout", old).select(0, 4).run("label", "ill").edits, [
    { before: old, after: span(0, 4, "ill") },
  ]);
  assert.equal(editing("gout", old).select(0, 4).run("label", "drug").edits, undefined);
});

test("nesting labels nest but do not cross", () => {
  const page = editing("20 mg daily", span(3, 5, "unit"))
    .select(0, 5)
    .run("label", "dose");
  assert.deepEqual(page.marked, ["20 mg:dose", "mg:unit"]);
  assert.deepEqual(page.select(3, 11).run("label", "dose").marked, ["mg:unit", "mg daily:dose"]);
});

test("keeping a span drops its rivals", () => {
  const page = editing("lung cancer", span(0, 4, "drug"), span(0, 11, "ill"), span(5, 11, "ill"));
  assert.deepEqual(page.tab().tab().run("keep").marked, ["lung cancer:ill"]);
});

test("re-labelling keeps only the details that still apply", () => {
  const details = { attributes: { type: "cause" }, concept: "X" };
  assert.deepEqual(
    editing("gout", span(0, 4, "ill", details))
      .tab()
      .run("label", "drug").editor.spans,
    [span(0, 4, "drug", { concept: "X" })],
  );
  assert.deepEqual(
    editing("gout flare", span(0, 4, "ill", details))
      .tab()
      .run("extend", RIGHT).editor.spans,
    [span(0, 10, "ill", details)],
  );
});

test("fragments join, merge where they overlap, and go again", () => {
  const page = editing("lung and skin cancer", span(0, 4, "ill"))
    .tab()
    .select(14, 20)
    .run("addFragment");
  assert.deepEqual(page.marked, ["lung cancer:ill"]);
  assert.deepEqual(page.run("dropFragment", -1).editor.spans, [span(0, 4, "ill")]);
  assert.deepEqual(
    editing("lung cancer", span(0, 11, "ill"))
      .tab()
      .select(5, 11)
      .run("addFragment").editor.spans,
    [span(0, 11, "ill")],
  );
});

test("repeat takes whole words only, and one undo takes it back", () => {
  const page = editing("flu, fluid, flu, flu").select(0, 3).run("label", "ill");
  assert.equal(repetition(page.editor).mentions.length, 2);
  assert.deepEqual(
    page.run("repeat").editor.spans.map(({ start }) => start),
    [0, 12, 17],
  );
  assert.deepEqual(page.run("undo").editor.spans, [span(0, 3, "ill")]);
});

test("repeat overlooks only a capital that opens a sentence, and spares longer spans", () => {
  const page = editing("all. All of ALL in All Saints, all cells", span(31, 40, "drug"))
    .select(0, 3)
    .run("label", "ill");
  assert.deepEqual(page.run("repeat").marked, ["all:ill", "All:ill", "all cells:drug"]);
});

test("repeat makes several changes to one span as one, and removes too", () => {
  const spans = [span(0, 7, "drug"), span(9, 16, "drug")];
  const page = editing("a b c d; a b c d", ...spans)
    .tab()
    .run("extend", LEFT)
    .run("extend", LEFT)
    .run("label", "ill");
  assert.deepEqual(page.run("repeat").marked, ["a b:ill", "a b:ill"]);
  assert.deepEqual(page.run("remove").run("repeat").marked, []);
});

test("whatever is done, the edits explain the spans, the scheme holds, and undo returns to the start", () => {
  for (let seed = 0; seed < 150; seed++) {
    const roll = chance(seed);
    const shown = [span(2, 5, "ill", { source: "list" })];
    const page = editing("🙂 flu (a b) flu, 10mg a b\r\nflu a", ...shown);
    let replayed = page.editor;
    for (let turn = 0; turn < 60; turn++) {
      const { spans } = page.run(...randomCommand(roll)).editor;
      replayed = applyEdits(replayed, page.edits ?? []);
      assert.deepEqual(replayed.spans, spans, `seed ${seed}`);
      assert.ok(
        spans.every(
          (one) => one.start < one.end && spans.every((other) => one === other || !conflict(labels, one, other)),
        ),
        `seed ${seed}`,
      );
    }
    while (page.editor.done.length) page.run("undo");
    assert.deepEqual(page.editor.spans, shown, `seed ${seed}`);
  }
});

test("with words selected, an attribute is set on all their spans of one label in one step", () => {
  const page = editing("a b c d", span(0, 1, "ill"), span(2, 3, "drug"), span(4, 5, "ill"), span(6, 7, "ill"));
  page.select(0, 5).run("setAttribute", { label: "ill", name: "type", value: "cause" });
  assert.deepEqual(
    page.editor.spans.map((held) => held.attributes?.type),
    ["cause", undefined, "cause", undefined],
  );
  assert.equal(page.editor.done.length, 1);
});
