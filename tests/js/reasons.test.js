import assert from "node:assert/strict";
import { test } from "node:test";
import { translatedReason } from "../../static/workspace/ui/reasons.js";

test("the reason for a span and the reason for its concept are both translated", () => {
  const catalog = {
    "reason\x04“{term}” is in {source}": "«{term}» está en {source}",
    "reason\x04its id: {reason}": "su identificador: {reason}",
    "reason\x04chosen for similar words": "elegido para palabras parecidas",
  };
  assert.equal(
    translatedReason("“gota” is in MeSH; its id: chosen for similar words", catalog),
    "«gota» está en MeSH; su identificador: elegido para palabras parecidas",
  );
});
