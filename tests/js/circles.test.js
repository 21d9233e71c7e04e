import assert from "node:assert/strict";
import { test } from "node:test";
import { circleIn } from "../../scripts/circles.js";

const circleOf = (imports) => circleIn(new Map(Object.entries(imports)));

test("a circle of imports is named without the way that leads to it", () => {
  assert.deepEqual(circleOf({ main: ["x", "a"], a: ["b"], b: ["x", "c"], c: ["a"], x: [] }), ["a", "b", "c", "a"]);
});

test("two ways to one module are no circle", () => {
  assert.equal(circleOf({ main: ["a", "b"], a: ["c"], b: ["c"], c: [] }), undefined);
});
