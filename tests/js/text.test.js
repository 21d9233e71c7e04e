import assert from "node:assert/strict";
import { test } from "node:test";
import { Passage } from "../../static/workspace/text/offsets.js";
import { folded, phrasesLike, snapped, stepped, wordsOf } from "../../static/workspace/text/words.js";
import { arrange } from "../../static/workspace/ui/lanes.js";
import { chance } from "./cast.js";

const words = (string) => wordsOf(new Passage(string)).map((word) => new Passage(string).slice(...word));

test("offsets count code points in any text", () => {
  const roll = chance(1);
  for (let round = 0; round < 200; round++) {
    const characters = Array.from({ length: roll(12) }, () => ["a", "🙂", "𠮷", "\r", "é", " "][roll(6)]);
    const text = new Passage(characters.join(""));
    assert.equal(text.length, characters.length);
    for (let offset = 0; offset <= text.length; offset++) {
      assert.equal(text.toUnit(offset), characters.slice(0, offset).join("").length);
      assert.equal(text.toOffset(text.toUnit(offset)), offset);
    }
  }
});

test("words are what a reader would double-click", () => {
  assert.deepEqual(words(`"Okafor TN"[au] anti-TNF`), ["Okafor", "TN", "au", "anti", "TNF"]);
  assert.deepEqual(words("Crohn's CD4+ 2,5 mg, 0.9% a+b"), ["Crohn's", "CD4+", "2,5", "mg", "0.9", "%", "a", "b"]);
  assert.deepEqual(words("nin\u0303o 私はアスピリンとaspirin"), [
    "nin\u0303o",
    "私",
    "は",
    "アスピリン",
    "と",
    "aspirin",
  ]);
});

test("words are found without spaces and whatever their accents, but not whatever their vowels", () => {
  const like = (string, query) => phrasesLike(new Passage(string), query);
  assert.deepEqual(like("患者有糖尿病。", "尿病"), [[4, 6]]);
  assert.deepEqual(like("काम कम है", "कम"), [[4, 6]]);
  assert.equal(folded("NIÑO סוּכֶּרֶת"), "nino סוכרת");
  assert.notEqual(folded("ガン"), folded("カン"));
});

test("a rough selection snaps to whole words", () => {
  const snap = (string, piece) => snapped(new Passage(string), piece);
  assert.deepEqual(snap("has gout  now", [4, 10]), [4, 8]);
  assert.deepEqual(snap("🙂 has asthma", [8, 9]), [6, 12]);
  assert.deepEqual(snap("BRCA1 gene", [0, 4]), [0, 5]);
  assert.deepEqual(snap("10mg", [0, 2]), [0, 2]);
  assert.deepEqual(snap("10mg", [2, 4]), [2, 4]);
  assert.deepEqual(snap("factor (TNF) level", [0, 10]), [0, 12]);
  assert.deepEqual(snap("a + b", [1, 4]), [2, 3]);
});

test("an end steps over a bracket and back, and never into a character", () => {
  const text = new Passage("factor (TNF) n\u0303");
  assert.deepEqual(stepped(text, [0, 6], { edge: "end", by: 1 }), [0, 12]);
  assert.deepEqual(stepped(text, [0, 12], { edge: "end", by: -1 }), [0, 6]);
  assert.equal(stepped(text, [0, 6], { edge: "end", by: -1 }), undefined);
  assert.deepEqual(stepped(text, [0, 12], { edge: "end", by: 1, exact: true }), [0, 15]);
  assert.deepEqual(stepped(text, [0, 15], { edge: "end", by: -1, exact: true }), [0, 12]);
  assert.equal(stepped(text, [0, 6], { edge: "start", by: -1, exact: true }), undefined);
});

test("no two names or bars share a place", () => {
  const roll = chance(2);
  for (let round = 0; round < 200; round++) {
    const items = Array.from({ length: 1 + roll(7) }, () => {
      const [left, size] = [roll(300), 10 + roll(100)];
      return { left, right: left + size, size, nameWidth: 20 + roll(150) };
    });
    const placed = arrange(items, 420).map((place, index) => ({ ...place, ...items[index] }));
    for (const one of placed) {
      assert.ok(one.nameLeft >= 0 && one.nameLeft + one.nameWidth <= 420);
      for (const other of placed.filter((item) => item !== one && item.nameLeft >= one.nameLeft)) {
        assert.ok(one.name !== other.name || one.nameLeft + one.nameWidth + 12 <= other.nameLeft);
        assert.ok(one.bar !== other.bar || one.right <= other.left + 1 || other.right <= one.left + 1);
      }
    }
  }
});
