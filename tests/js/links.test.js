// Links, categories, and default and required values, as the editor handles them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { endsFor, startsIn } from "../../static/workspace/editor/link-ends.js";
import { commands } from "../../static/workspace/editor/reducer.js";
import { onAnnotation, selectedAnnotation } from "../../static/workspace/editor/selection.js";
import { rebase } from "../../static/workspace/saving/rebase.js";
import { allOf } from "../../static/workspace/text/annotations.js";
import { conceptName } from "../../static/workspace/text/concepts.js";
import { missingFrom } from "../../static/workspace/text/requirements.js";
import { allows, ofKind } from "../../static/workspace/text/scheme.js";
import { quoteOf } from "../../static/workspace/text/spans.js";
import { sentenceOf, whyNoLink } from "../../static/workspace/ui/link-words.js";
import { byId, chance, editingAll, layersOf, link, span } from "./cast.js";

const relevance = { name: "Relevance", one_of: true, required: true };
const SCHEME = [
  { id: "drug", name: "Drug", attributes: [{ name: "status", values: ["taken", "stopped"], default: "taken" }] },
  { id: "dose", name: "Dose" },
  { id: "ill", name: "Illness", attributes: [{ name: "site", required: true }] },
  { id: "has", name: "Has_Dose", kind: "relation", heads: ["Drug"], tails: ["Dose"] },
  { id: "with", name: "With", kind: "relation", heads: ["Drug"], tails: ["Drug"], directed: false },
  { id: "replaces", name: "Replaces", kind: "relation", heads: ["Drug"], tails: ["Drug"] },
  { id: "cid", name: "CID", kind: "relation", between: "concepts", heads: ["Drug"], tails: ["Illness"] },
  { id: "yes", name: "Relevant", kind: "category", group: relevance },
  { id: "no", name: "Irrelevant", kind: "category", group: relevance },
  { id: "urgent", name: "Urgent", kind: "category" },
];
const [labels, LINKS] = [byId(SCHEME), ofKind(SCHEME, "relation")];
const TEXT = "metformin 500 mg and lisinopril at 10 mg. 5 mg more of metformin";
const [METFORMIN, HIGH, LISINOPRIL] = [span(0, 9, "drug"), span(10, 16, "dose"), span(21, 31, "drug")];
const SPANS = [METFORMIN, HIGH, LISINOPRIL, span(35, 40, "dose"), span(42, 46, "dose")];
const HAS = link("has", METFORMIN, HIGH);

const open = (more = {}, text = TEXT) => editingAll(text, { spans: SPANS, ...more }, labels);
const sentences = ({ editor }) => editor.relations.map((one) => sentenceOf(editor, one));
const held = ({ editor }) => editor.categories.map(({ label }) => label);
const offered = ({ editor }, from, only = LINKS) =>
  endsFor(editor, only, from).map(({ spans }) => quoteOf(editor.text, spans[0]));

test("ends come nearest first, its own sentence before the next, and a dose that has its drug gives way", () => {
  const doses = [labels.get("has")];
  assert.deepEqual(offered(open(), SPANS[3], doses), ["lisinopril", "metformin"]);
  assert.deepEqual(offered(open({ spans: SPANS.toSpliced(3, 1) }), LISINOPRIL, doses), ["500 mg", "5 mg"]);
  const far = [METFORMIN, HIGH, span(17, 20, "drug"), SPANS[3]];
  assert.deepEqual(offered(open({ spans: far }), far[2], doses), ["500 mg", "10 mg"]);
  assert.deepEqual(offered(open({ spans: far, relations: [HAS] }), far[2], doses), ["10 mg", "500 mg"]);
  assert.deepEqual(offered(open({ relations: [HAS] }), METFORMIN, doses), ["10 mg", "5 mg", "500 mg"]);
});

test("a link that starts at the dose still leads from the drug", () => {
  assert.deepEqual(endsFor(open().editor, LINKS, HIGH)[0].links, [HAS]);
});

test("all the mentions of a concept are one end, named by the commonest", () => {
  const spans = [
    span(0, 3, "drug", { concept: "A" }),
    span(4, 8, "ill", { concept: "G" }),
    span(9, 16, "ill", { concept: "G" }),
    span(17, 24, "ill", { concept: "G" }),
    span(25, 29, "ill", { concept: "NIL" }),
  ];
  const { editor } = open({ spans }, "ASA gout podagra podagra pain");
  const offers = endsFor(editor, LINKS, spans[0]);
  assert.deepEqual(offers, [{ spans: spans.slice(1, 4), links: [link("cid", "A", "G")] }]);
  assert.equal(startsIn(editor, LINKS).length, 2);
  assert.equal(conceptName(editor, "G"), "podagra");
  assert.match(whyNoLink(editor, [labels.get("cid")], spans[0], spans[4]), /“pain” needs a concept/);
});

test("re-labelling, reversing and removing a link are one edit each, and undo selects it again", () => {
  const together = link("with", METFORMIN, LISINOPRIL);
  const at = open({ relations: [together] }).run("select", onAnnotation(together));
  assert.equal(at.run("relabelLink", "has").edits, undefined);
  for (const [name, argument, left] of [
    ["relabelLink", "replaces", ["metformin replaces lisinopril"]],
    ["reverse", undefined, ["lisinopril replaces metformin"]],
    ["remove", undefined, []],
  ]) {
    assert.equal(at.run(name, argument).edits.length, 1);
    assert.deepEqual(sentences(at), left);
  }
  assert.deepEqual(selectedAnnotation(at.run("undo").run("undo").run("undo").editor), together);
});

test("Tab reaches a link after both its ends, and the categories last", () => {
  const at = open({ spans: SPANS.slice(0, 3), relations: [HAS], categories: [{ label: "yes" }] });
  const stops = allOf(at.editor);
  const visited = stops.map(() => selectedAnnotation(at.run("nextSpan", { by: 1, stops }).editor).label);
  assert.deepEqual(visited, ["drug", "dose", "has", "drug", "yes"]);
});

test("a span that is drawn again keeps its links, and one that goes says which it took", () => {
  const at = open({ relations: [HAS] })
    .select(10, 20)
    .run("label", "dose");
  assert.deepEqual(sentences(at), ["metformin has dose 500 mg and"]);
  assert.deepEqual(at.editor.fallout.unlinked, []);
  const [longer] = at.editor.relations;
  assert.deepEqual(at.run("label", "ill").editor.fallout.unlinked, [longer]);
  assert.deepEqual(at.run("undo").run("remove").editor.fallout.unlinked, [longer]);
});

test("a one-of group swaps in one edit, and its key confirms an answer while another's takes it away", () => {
  const at = open({ categories: [{ label: "yes" }, { label: "urgent" }] });
  assert.equal(at.run("categorise", { label: "no" }).edits.length, 1);
  assert.deepEqual(held(at.run("categorise", { label: "no" })), ["no", "urgent"]);
  assert.deepEqual(held(at.run("categorise", { label: "urgent" })), ["no"]);
  const pool = open({ categories: [{ label: "yes" }, { label: "no" }] });
  assert.deepEqual(held(pool.run("select", onAnnotation({ label: "yes" })).run("keep")), ["yes"]);
});

test("two tabs that answer one question differently meet a conflict, and insisting swaps", () => {
  const edit = { before: null, after: { label: "no" }, of: "category" };
  const sent = { spans: [], categories: [{ label: "yes" }], shown: [], revision: 1, state: "open" };
  assert.deepEqual(rebase(labels, sent, [{ kind: "edit", edits: [edit] }]).conflicts, [edit]);
  assert.deepEqual(held(open({ categories: sent.categories }).run("insist", edit)), ["no"]);
});

test("insisting on a link finds the span that another tab resized, and makes none to one that has gone", () => {
  const edit = { before: null, after: HAS, of: "relation" };
  assert.deepEqual(sentences(open({ spans: [METFORMIN, span(10, 13, "dose")] }).run("insist", edit)), [
    "metformin has dose 500",
  ]);
  assert.equal(open({ spans: [METFORMIN] }).run("insist", edit).edits, undefined);
});

test("a new or re-labelled span has its defaults in the same edit, and a cleared one does not return", () => {
  const at = open({ spans: [HIGH] })
    .select(0, 9)
    .run("label", "drug");
  assert.deepEqual(at.edits, [{ before: null, after: { ...METFORMIN, attributes: { status: "taken" } } }]);
  assert.deepEqual(at.run("repeat").edits[0].after.attributes, { status: "taken" });
  assert.deepEqual(at.run("select", onAnnotation(HIGH)).run("label", "drug").edits[0].after.attributes, {
    status: "taken",
  });
  at.run("setAttribute", { name: "status", value: "" }).run("extend", { by: 1 });
  assert.equal(selectedAnnotation(at.editor).attributes, undefined);
});

test("what is missing is the spans' values in order, then the groups", () => {
  const spans = [span(0, 2, "ill", { attributes: { site: "toe" } }), span(3, 5, "ill")];
  assert.deepEqual(missingFrom(SCHEME, { spans, categories: [{ label: "urgent" }] }), [
    { name: "site", span: spans[1] },
    { name: "Relevance" },
  ]);
  assert.deepEqual(missingFrom(SCHEME, { spans: [spans[0]], categories: [{ label: "no" }] }), []);
});

test("whatever is done, the scheme holds, the starts are the spans that have ends, and undo leads back", () => {
  for (let seed = 0; seed < 60; seed++) {
    const roll = chance(seed);
    const pick = (items) => items[roll(items.length || 1)];
    let { editor } = open({ relations: [HAS] });
    const first = layersOf(editor);
    for (let turn = 0; turn < 40; turn++) {
      const made = editor.spans.flatMap((from) => endsFor(editor, LINKS, from)).flatMap(({ links }) => links);
      const [name, argument] = pick([
        ...Array(3).fill(["nextSpan", { by: 1, stops: allOf(editor) }]),
        ...Array(3).fill(["link", pick(made)]),
        ["relabelLink", pick(LINKS).id],
        ["categorise", { label: pick(["yes", "no", "urgent"]) }],
        ["label", pick(["drug", "dose", "ill"])],
        ["setConcept", { concept: pick(["A", "B", "A|B"]) }],
        ["extend", { by: 1 }],
        ...["reverse", "remove", "keep", "undo", "redo"].map((one) => [one]),
      ]);
      ({ editor } = commands[name](editor, argument));
      assert.ok(editor.relations.every((one) => allows(labels, one)));
      assert.ok(editor.categories.filter(({ label }) => label !== "urgent").length < 2);
      const starts = new Set(startsIn(editor, LINKS).flatMap(({ spans }) => spans));
      assert.deepEqual(starts, new Set(editor.spans.filter((from) => endsFor(editor, LINKS, from).length)));
    }
    while (editor.done.length) ({ editor } = commands.undo(editor));
    assert.deepEqual(layersOf(editor), first, `seed ${seed}`);
  }
});

test("an end that is linked already comes before distant ones, however many those are", () => {
  const doses = Array.from({ length: 50 }, (_, n) => span(3 + 3 * n, 5 + 3 * n, HIGH.label));
  const [drug, last] = [span(0, 2, METFORMIN.label), doses[49]];
  const relations = [doses[0], last].map((dose) => link(HAS.label, drug, dose));
  const { editor } = open({ spans: [drug, ...doses], relations }, `mm ${"5g\n".repeat(50)}`);
  const offered = endsFor(editor, LINKS, drug).map(({ spans }) => spans[0]);
  assert.deepEqual([offered.indexOf(doses[0]), offered.indexOf(last)], [0, 9]);
});
