// The rules for edits. The server's Python runs the same file of cases.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { annotationsOf } from "../../static/workspace/text/annotations.js";
import { applyEdits, derivedAfresh, inverse, withDerived } from "../../static/workspace/text/edits.js";

const { cases } = JSON.parse(readFileSync(new URL("../edit_cases.json", import.meta.url), "utf8"));

for (const { name, annotations, gesture, edits = gesture, result, conflict } of cases) {
  test(name, () => {
    const start = annotationsOf(annotations);
    const complete = withDerived(start.relations, gesture);
    const end = applyEdits(start, complete);
    assert.deepEqual(start, annotationsOf(annotations));
    if (conflict) return assert.equal(end, null);
    assert.deepEqual(complete, edits);
    assert.deepEqual(withDerived(start.relations, edits), edits);
    assert.deepEqual(end, { spans: [], relations: [], categories: [], ...result });

    const undoing = inverse(edits);
    assert.deepEqual(withDerived(end.relations, undoing), undoing);
    assert.deepEqual(applyEdits(end, undoing), start);
    assert.deepEqual(applyEdits(end, derivedAfresh(new Map(), end, undoing)), start);
  });
}
