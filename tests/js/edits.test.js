// The rules for edits. The server's Python runs the same file of cases.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { annotationsOf } from "../../static/workspace/text/annotations.js";
import { derivedAfresh, withDerived, withSpansFollowed } from "../../static/workspace/text/derived-edits.js";
import { applyEdits, inverse } from "../../static/workspace/text/edits.js";
import { byId } from "./cast.js";

const file = JSON.parse(readFileSync(new URL("../edit_cases.json", import.meta.url), "utf8"));
const labels = byId(file.labels);

for (const { name, annotations, gesture, edits = gesture, result, conflict } of file.cases) {
  test(name, () => {
    const start = annotationsOf(annotations);
    const complete = withDerived(labels, start, gesture);
    const end = applyEdits(start, complete);
    assert.deepEqual(start, annotationsOf(annotations));
    if (conflict) return assert.equal(end, null);
    assert.deepEqual(complete, edits);
    assert.deepEqual(withSpansFollowed(labels, start.relations, edits), edits);
    assert.deepEqual(end, { spans: [], relations: [], categories: [], ...result });

    const undoing = inverse(edits);
    assert.deepEqual(withSpansFollowed(labels, end.relations, undoing), undoing);
    assert.deepEqual(applyEdits(end, undoing), start);
    assert.deepEqual(applyEdits(end, derivedAfresh(labels, end, undoing)), start);
  });
}
