import assert from "node:assert/strict";
import { test } from "node:test";
import { onAnnotation } from "../../static/workspace/editor/selection.js";
import { handedOn } from "../../static/workspace/purposes/handing-on.js";
import { entryOf, isDisagreement, rivalsOf, undecided } from "../../static/workspace/purposes/pool.js";
import { allOf, isSpan, keyOfOne, kindOfOne, twinOf } from "../../static/workspace/text/annotations.js";
import { chance, editingAll, layersOf, link, span } from "./cast.js";

/** An adjudicator's hands on the named pool of these people's annotations. */
function adjudicating(work) {
  const entries = new Map();
  for (const [by, own] of Object.entries(work))
    for (const one of own) {
      const marks = entries.get(keyOfOne(one))?.marks ?? [];
      entries.set(keyOfOne(one), { [kindOfOne(one)]: one, marks: [...marks, { by }] });
    }
  const [spans, relations] = ["span", "relation"].map((kind) => [...entries.values()].filter((entry) => entry[kind]));
  const pool = { spans: spans.map((entry) => entry.span), relations: relations.map((entry) => entry.relation) };
  const driver = editingAll("abcd ".repeat(4), pool);
  const [shown, extra] = [layersOf(driver.editor), { spans, relations, people: Object.keys(work) }];
  const now = () => ({ state: "open", editor: driver.editor, shown, extra });
  const run = (command, one, argument) => {
    const worksheet = driver.run("select", onAnnotation(one)) && now();
    driver.editor = { ...driver.editor, alongside: (edits) => handedOn(edits, worksheet) };
    return driver.run(command, argument ?? rivalsOf(one, worksheet));
  };
  return { driver, shown, now, run };
}

const [DRUG, SHORT, ILL] = [span(0, 4, "drug"), span(0, 3, "drug"), span(5, 9, "ill")];
const TREATS = link("treats", DRUG, ILL);

test("a link is disputed only by those who marked both of its ends", () => {
  const linked = [DRUG, ILL, TREATS];
  const disputed = (...others) => isDisagreement(TREATS, adjudicating({ a: linked, ...others }).now());
  assert.equal(disputed(linked, [DRUG]), false);
  assert.equal(disputed(linked, [DRUG, ILL]), true);
  assert.equal(disputed([DRUG]), true);
});

test("resizing a span over its rival takes over the rival's links", () => {
  const { driver, run } = adjudicating({ a: [DRUG, ILL, TREATS], b: [SHORT, ILL] });
  run("reshape", SHORT, [[1, 4]]);
  assert.deepEqual(driver.editor.relations, [link("treats", span(1, 4, "drug"), ILL)]);
});

test("keeping spans of rivals loses no link and no vote, and undo gives the pool back", () => {
  for (let seed = 0; seed < 100; seed += 1) {
    const roll = chance(seed);
    const someone = () => {
      const spans = [0, 5, 10, 15].map((start) => span(start + roll(2), start + 3 + roll(2), "drug"));
      return [...spans, ...[1, 2, 3].flatMap((tail) => (roll(2) ? link("has", spans[roll(tail)], spans[tail]) : []))];
    };
    const work = { a: someone(), b: someone(), c: someone() };
    const { driver, shown, now, run } = adjudicating(work);
    for (let next; (next = undecided(now()).find(isSpan));) {
      const drops = roll(2) && rivalsOf(next, now()).length > 0;
      run(drops ? "remove" : "keep", next);
      assert.equal(!twinOf(driver.editor, next), !!drops);
    }
    const said = (by, { head, tail }) => `${by} ${[head, tail].map(([[[start]]]) => Math.floor(start / 5))}`;
    const drawn = Object.entries(work).flatMap(([by, own]) => own.slice(4).map((one) => said(by, one)));
    const votes = driver.editor.relations.flatMap((one) => entryOf(one, now()).marks.map(({ by }) => said(by, one)));
    assert.deepEqual(votes.sort(), drawn.sort(), `seed ${seed}`);
    while (driver.editor.done.length) driver.run("undo");
    assert.deepEqual(allOf(driver.editor), allOf(shown), `seed ${seed}`);
  }
});
