// Relations and categories in the editor, and in changes that are played again.

import assert from "node:assert/strict";
import { test } from "node:test";
import { withAnnotations } from "../../static/workspace/editor/reducer.js";
import { repetition } from "../../static/workspace/editor/repeat.js";
import { rebase } from "../../static/workspace/saving/rebase.js";
import { learnLabels } from "../../static/workspace/text/aliases.js";
import { annotationsOf } from "../../static/workspace/text/annotations.js";
import { applyEdits } from "../../static/workspace/text/edits.js";
import { chance, editingAll, labels, layersOf, link, randomCommand, span } from "./cast.js";

const TEXT = "aspirin 5 mg for gout, aspirin";
const [DRUG, DOSE, GOUT] = [span(0, 7, "drug"), span(8, 12, "dose"), span(17, 21, "ill")];
const [HAS_DOSE, TREATS] = [link("has", DRUG, DOSE), link("treats", DRUG, GOUT)];
const SPANS = [DRUG, DOSE, GOUT];

const linked = (...relations) => editingAll(TEXT, { spans: SPANS, relations, categories: [{ label: "relevant" }] });
const ofRelation = (before, after) => ({ before, after, of: "relation" });
const replayed = (sent, gestures, known = labels, seen = undefined) =>
  rebase(
    known,
    { revision: 0, ...sent },
    gestures.map((edits) => ({ kind: "edit", edits })),
    seen,
  );

function changedElsewhere(page, sent) {
  page.editor = withAnnotations(page.editor, annotationsOf(sent));
  return page;
}

test("links follow a span in its own step, and it is the span's change that repeats", () => {
  const page = linked(HAS_DOSE).tab().run("label", "ill");
  assert.deepEqual(page.editor.relations, [link("has", span(0, 7, "ill"), DOSE)]);
  assert.deepEqual(
    page.edits.map(({ derived }) => derived),
    [undefined, true],
  );
  assert.deepEqual(repetition(page.editor).edits, [{ before: null, after: span(23, 30, "ill") }]);
  assert.deepEqual(layersOf(page.run("undo").editor), layersOf(linked(HAS_DOSE).editor));
  assert.equal(page.selected, "aspirin");
});

test("undo and redo take along a link that was made in another tab", () => {
  const page = editingAll(TEXT, [DOSE]).select(0, 7).run("label", "drug");
  changedElsewhere(page, { spans: [DRUG, DOSE], relations: [HAS_DOSE] });
  assert.deepEqual(page.run("undo").editor.relations, []);
  assert.deepEqual(page.run("redo").editor.relations, [HAS_DOSE]);
});

test("undoing a removal brings back those links whose other span is still there", () => {
  const page = changedElsewhere(linked(HAS_DOSE, TREATS).tab().run("remove"), [GOUT]).run("undo");
  assert.deepEqual(layersOf(page.editor), annotationsOf({ spans: [DRUG, GOUT], relations: [TREATS] }));
});

test("an unsent change moves the links that the server has, not those that the page had", () => {
  const { edits } = linked(HAS_DOSE).tab().run("label", "ill");
  const { annotations, changes, conflicts } = replayed({ spans: SPANS, relations: [TREATS] }, [edits]);
  const moved = link("treats", span(0, 7, "ill"), GOUT);
  assert.deepEqual([annotations.relations, conflicts], [[moved], []]);
  assert.deepEqual(changes[0].edits, [edits[0], { ...ofRelation(TREATS, moved), derived: true }]);
});

test("a change from before there were relations takes a span's links with it", () => {
  const { annotations } = replayed({ spans: SPANS, relations: [HAS_DOSE, TREATS] }, [[{ before: DOSE, after: null }]]);
  assert.deepEqual(annotations.relations, [TREATS]);
});

test("a conflict names what the person did, and not what followed from it", () => {
  const { edits } = linked(HAS_DOSE).tab().run("label", "ill");
  const coded = { ...DRUG, concept: "X" };
  assert.deepEqual(replayed({ spans: [coded, DOSE], relations: [HAS_DOSE] }, [edits]).conflicts, [edits[0]]);
});

test("a link that comes back to a span that is back already is the person's own edit", () => {
  const { edits } = linked(HAS_DOSE).tab().run("remove").run("undo");
  assert.deepEqual(replayed({ spans: SPANS }, [edits]).changes[0].edits, [ofRelation(null, HAS_DOSE)]);
});

test("a link to a span that has gone is a conflict, and what was done elsewhere too is none", () => {
  const gestures = [[ofRelation(null, HAS_DOSE)], [{ before: null, after: { label: "relevant" }, of: "category" }]];
  const { changes, conflicts } = replayed({ spans: [DRUG], categories: [{ label: "relevant" }] }, gestures);
  assert.deepEqual([changes.map(({ kind }) => kind), conflicts], [["time", "time"], gestures[0]]);
});

test("removing a link that got another label elsewhere is a conflict", () => {
  const [removal, sent] = [ofRelation(HAS_DOSE, null), { spans: SPANS, relations: [link("lacks", DRUG, DOSE)] }];
  assert.deepEqual(replayed(sent, [[removal]], labels, linked().editor).conflicts, [removal]);
});

test("insisting makes as much of a link's or a category's edit as it can, and can be undone", () => {
  const page = linked().run("insist", ofRelation(HAS_DOSE, TREATS));
  assert.deepEqual(page.edits, [ofRelation(null, TREATS)]);
  assert.equal(page.run("insist", ofRelation(null, link("has", DRUG, span(0, 1, "dose")))).edits, undefined);
  assert.deepEqual(
    page.run("insist", { before: { label: "relevant" }, after: null, of: "category" }).editor.categories,
    [],
  );
  assert.deepEqual(layersOf(page.run("undo").run("undo").editor), layersOf(linked().editor));
});

test("after merges, edits of every kind are tried with today's labels and sent with their own", () => {
  const merges = Object.entries({ drug: "ill", has: "with", relevant: "kept" });
  const merged = new Map([...labels, ...merges.map(([id, into]) => [id, { id, merged_into: into }])]);
  const gestures = [
    [ofRelation(null, HAS_DOSE)],
    [{ before: { label: "relevant" }, after: null, of: "category" }],
    [{ before: DRUG, after: span(0, 3, "drug") }],
  ];
  const sent = { spans: [span(0, 7, "ill"), DOSE], categories: [{ label: "kept" }] };
  const { annotations, changes } = replayed(sent, gestures, merged);
  assert.deepEqual([annotations.relations, annotations.categories], [[link("with", span(0, 3, "ill"), DOSE)], []]);
  assert.deepEqual(
    changes.map(({ edits }) => edits.slice(0, 1)),
    gestures,
  );
});

/** Has the page learn that these labels were merged into those, or with none, that the merges were undone. */
const merge = ({ editor }, merges = {}) =>
  learnLabels(
    editor.labels,
    [...labels.values()].map((label) => ({ ...label, merged_into: merges[label.id] })),
  );

test("what undo brings back during a merge is sent with the label that it had", () => {
  const page = editingAll(TEXT, { spans: [DRUG] }, new Map(labels));
  merge(page.tab().run("remove"), { drug: "ill" });
  assert.deepEqual(page.run("undo").edits, [{ before: null, after: DRUG }]);
  assert.equal(page.run("redo").edits[0].before.label, "ill");
});

test("a step made during a merge is undone on the labels that its undoing gives back", () => {
  const ill = { ...DRUG, label: "ill" };
  const page = editingAll(TEXT, { spans: [ill, DOSE] }, new Map(labels));
  merge(page, { drug: "ill", has: "treats" });
  page.run("insist", ofRelation(null, link("treats", ill, DOSE)));
  merge(page);
  merge(page);
  page.editor = withAnnotations(page.editor, { spans: SPANS, relations: [HAS_DOSE], categories: [] });
  assert.deepEqual(page.run("undo").edits, [ofRelation(HAS_DOSE, null)]);
  assert.deepEqual(page.run("redo").editor.relations, [HAS_DOSE]);
});

test("a span that was stretched over its like gives it back on undo, links and all, when that is played again", () => {
  const [one, other] = [span(0, 7, "drug"), span(23, 30, "drug")];
  const page = editingAll(TEXT, { spans: [one, DOSE, other], relations: [HAS_DOSE, link("has", other, DOSE)] });
  const start = layersOf(page.editor);
  const saved = layersOf(page.tab().run("reshape", [[23, 30]]).editor);
  assert.deepEqual(replayed(saved, [page.run("undo").edits]).annotations, start);
});

test("whatever is done, no end dangles, the edits explain all layers and can be played again, and undo returns", () => {
  for (let seed = 0; seed < 150; seed++) {
    const [roll, page, gestures] = [chance(seed), linked(HAS_DOSE, TREATS, link("causes", "C1", "C2")), []];
    const start = layersOf(page.editor);
    for (let turn = 0; turn < 60; turn++) {
      const { spans } = page.editor;
      const some = () => spans[roll(spans.length)];
      page.run(
        ...(spans.length && !roll(6) ? ["insist", ofRelation(null, link("has", some(), some()))] : randomCommand(roll)),
      );
      if (page.edits) gestures.push(page.edits);
    }
    const end = layersOf(page.editor);
    assert.deepEqual(gestures.reduce(applyEdits, start), end, `seed ${seed}`);
    const { annotations, conflicts } = replayed(start, gestures);
    assert.deepEqual([annotations, conflicts], [end, []], `seed ${seed}`);
    while (page.editor.done.length) page.run("undo");
    assert.deepEqual(layersOf(page.editor), start, `seed ${seed}`);
  }
});
