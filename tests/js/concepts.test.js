// Concept ids for labels that ask for them: like mentions, doubts, ids that are filled in, and fetching candidates.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Candidates } from "../../static/workspace/candidates.js";
import { rebase } from "../../static/workspace/saving/rebase.js";
import { keyOf } from "../../static/workspace/text/spans.js";
import { byId, editingAll, link, span } from "./cast.js";

const SCHEME = [
  { id: "ill", name: "Ill", concept_ids: "required", vocabularies: ["ills"], attributes: [{ name: "site" }] },
  { id: "sign", name: "Sign", concept_ids: "optional", vocabularies: ["signs", "ills"] },
  { id: "gene", name: "Gene", concept_ids: "required", vocabularies: ["genes"] },
  { id: "causes", kind: "relation", between: "concepts", heads: ["Gene"], tails: ["Ill"] },
  { id: "drug" },
  { id: "cid", kind: "relation", between: "concepts" },
];
const labels = byId(SCHEME);
const flu = (n, more, label = "ill") => span(4 * n, 4 * n + 3, label, more);
const DOUBTED = { concept: "A", doubt: true, source: "list" };

const open = (spans, relations) => editingAll("flu Flu FLU flu flu cold", { spans, relations }, labels);
const ids = ({ editor }) => editor.spans.map(({ concept = "", doubt }) => concept + (doubt ? "?" : ""));

test("one choice settles the like mentions in any case, but not one with another label or the person's other id", () => {
  const spans = [flu(0), flu(1, DOUBTED), flu(2, { concept: "MINE" }), flu(3, { concept: "S", source: "list" })];
  const at = open([...spans, flu(4, {}, "drug")])
    .tab()
    .run("setConcept", { concept: "B" });
  assert.deepEqual([ids(at), at.editor.fallout.settled.count], [["B", "B", "MINE", "B", ""], 3]);
  assert.deepEqual(ids(at.run("undo")), ["", "A?", "MINE", "S", ""]);
});

test("a label that asks for no ids has one mention changed, and its new spans get none", () => {
  const at = open([flu(0, {}, "drug"), flu(3, {}, "drug")])
    .tab()
    .run("setConcept", { concept: "B" });
  assert.deepEqual(ids(at.select(16, 19).run("label", "drug")), ["B", "", ""]);
});

test("correcting every mention takes the concept's links along", () => {
  const at = open([flu(0, DOUBTED), flu(1, DOUBTED)], [link("cid", "X", "A")]);
  assert.deepEqual(at.tab().run("setConcept", { concept: "B" }).editor.relations, [link("cid", "X", "B")]);
});

test("a doubt outlasts an attribute, and confirming it is a change that a rebase keeps", () => {
  const spans = [flu(0, DOUBTED)];
  assert.deepEqual(ids(open(spans).tab().run("setAttribute", { name: "site", value: "x" })), ["A?"]);
  const { edits, gesture } = open(spans).tab().run("setConcept", { concept: "A" });
  const rebased = rebase(labels, { revision: 1, spans }, [{ kind: "edit", edits }]);
  assert.deepEqual([gesture, ids({ editor: rebased.annotations })], ["confirm concept", ["A"]]);
});

test("a span that is drawn or resized onto like words takes their id, with their doubt", () => {
  assert.deepEqual(
    ids(
      open([flu(0, DOUBTED)])
        .select(8, 11)
        .run("label", "ill"),
    ),
    ["A?", "A?"],
  );
  const at = open([flu(0, { concept: "B" }), span(16, 24, "ill", DOUBTED)]).tab(-1);
  assert.deepEqual(ids(at.run("extend", { by: -1 })), ["B", "B"]);
});

test("an id that is filled in is undone, redone and repeated with its span, and goes with its words", () => {
  const fill = { key: keyOf(flu(0)), concept: "A" };
  const drawn = () => open([]).select(0, 3).run("label", "ill").run("fillConcept", fill);
  const at = drawn().run("undo");
  assert.deepEqual([ids(at), at.edits.length, ids(at.run("redo"))], [[], 1, ["A"]]);
  assert.deepEqual(ids(drawn().run("repeat")), ["A", "A", "A"]);
  assert.deepEqual(ids(drawn().run("extend", { by: 1 })), [""]);
  const { concept, offered } = drawn().run("setConcept", { concept: "B", offered: "C" }).editor.spans[0];
  assert.deepEqual([concept, offered], ["B", "A"]);
});

test("an id does not vouch for itself through a like mention", () => {
  const { editor } = open([flu(0, { concept: "A" }), flu(1, { concept: "A" })]);
  const worksheets = new Map([[0, { id: 0, editor }]]);
  const session = { ids: [0], activeId: 0, worksheets, start: { urls: { candidates: "/" } }, isLocked: () => false };
  let sent;
  new Candidates(session, ({ spans }) => new Promise(() => (sent = spans))).fetch();
  assert.deepEqual(
    sent.map(({ concept }) => concept),
    ["A", undefined],
  );
});

test("candidates are asked for once for like mentions, ahead too, and never from scratch", async () => {
  const { editor } = open([flu(0), flu(1), span(20, 24, "ill"), flu(3, {}, "drug")]);
  const sheets = ["assisted", "scratch", "assisted"].map((condition, id) => ({
    id,
    condition,
    editor: { ...editor, spans: [...editor.spans] },
  }));
  const session = {
    ids: [0, 1, 2],
    activeId: 0,
    worksheets: new Map(sheets.entries()),
    start: { urls: { candidates: "/" } },
    isLocked: () => false,
  };
  const asked = [];
  const post = async ({ worksheet, wanted }) => {
    asked.push([worksheet, wanted]);
    return { candidates: wanted.map((index) => [{ id: `C${index}`, name: "" }]) };
  };
  const candidates = new Candidates(session, post, () => candidates.fetch());
  candidates.fetch();
  await new Promise((done) => setTimeout(done));
  assert.deepEqual(asked, [
    [0, [0, 3]],
    [2, [0, 3]],
  ]);
  assert.deepEqual([candidates.for(sheets[0], flu(1))[0].id, candidates.for(sheets[1], flu(1))], ["C0", []]);
});

test("an id goes with a label whose vocabulary the new one lacks, which is told and can be undone", () => {
  for (const [label, left, told] of [
    ["gene", "", ["A"]],
    ["drug", "", ["A"]],
    ["sign", "A", []],
  ]) {
    const at = open([flu(0, { concept: "A" })])
      .tab()
      .run("label", label);
    assert.deepEqual([ids(at), at.editor.fallout.clearedConcepts], [[left], told]);
    assert.deepEqual(ids(at.run("undo")), ["A"]);
  }
});

test("a link between concepts goes with the last mention under a label that it may join", () => {
  const [causes, gene] = [link("causes", "G", "A"), span(20, 24, "gene", { concept: "G" })];
  for (const label of ["sign", "drug", "gene"]) {
    const at = open([flu(0, { concept: "A" }), gene], [causes])
      .tab()
      .run("label", label);
    assert.deepEqual([at.editor.relations, at.editor.fallout.unlinked], [[], [causes]]);
    assert.deepEqual([at.run("undo").editor.relations, at.run("redo").editor.relations], [[causes], []]);
  }
  const twice = open([flu(0, { concept: "A" }), flu(1, { concept: "A" }), gene], [causes]).tab();
  assert.deepEqual(twice.run("label", "sign").editor.relations, [causes]);
  assert.deepEqual(twice.tab().run("remove").editor.relations, []);
});

test("a link does not follow a re-labelled span to an id that it may not join", () => {
  const spans = [flu(0, { concept: "A" }), span(20, 24, "gene", { concept: "G" })];
  const at = open(spans, [link("causes", "G", "A")]);
  at.editor = { ...at.editor, suggestions: { ...at.editor.suggestions, spans: [flu(0, { concept: "H" }, "gene")] } };
  assert.deepEqual([ids(at.tab().run("label", "gene")), at.editor.relations], [["H", "G"], []]);
});
