// Unsent changes, played again on the worksheet as the server has it now.

/** @import { Change, Edit, Labels, Span, Worksheet } from "../types.js" */
import { applyEdits, conflict, keyOf, same } from "../text/spans.js";

/** Whether the spans are already as the edit would leave them. @param {Span[]} spans @param {Edit} edit */
function achieved(spans, { before, after }) {
  const stillThere =
    before && (!after || keyOf(after) !== keyOf(before)) && spans.some((span) => keyOf(span) === keyOf(before));
  return !stillThere && (!after || spans.some((span) => same(span, after)));
}

/**
 * The spans after one gesture, or null if it no longer fits. Spans that were shown together may stand together.
 * @param {Labels} labels @param {Span[]} shown @param {Span[]} spans @param {Edit[]} edits
 */
function fitted(labels, shown, spans, edits) {
  const result = applyEdits(spans, edits);
  const wasShown = (/** @type {Span} */ span) => shown.some((other) => keyOf(other) === keyOf(span));
  const clashes = (/** @type {Span} */ placed) =>
    result?.some((span) => span !== placed && conflict(labels, span, placed) && !(wasShown(span) && wasShown(placed)));
  return edits.some(({ after }) => after && clashes(after)) ? null : result;
}

/**
 * A gesture that no longer fits is a conflict. Its change stays, without the edits, for the time that it carries.
 * @param {Labels} labels @param {Worksheet} worksheet @param {Change[]} pending
 */
export function rebase(labels, worksheet, pending) {
  let { spans, revision, state } = worksheet;
  /** @type {Edit[]} */
  const conflicts = [];
  const changes = pending.map((original) => {
    /** @type {Change} */
    const change = { ...original, revision };
    if (change.kind === "submit") state = "finished";
    if (change.kind === "skip") state = "skipped";
    if (change.kind !== "edit") return change;
    const edits = change.edits.filter((edit) => !achieved(spans, edit));
    const result = fitted(labels, worksheet.shown ?? worksheet.spans, spans, edits);
    if (!result) conflicts.push(...edits.filter((edit) => edit.after || edits.every(({ after }) => !after)));
    if (!result || !edits.length) return /** @type {Change} */ ({ ...change, kind: "time", edits: [] });
    spans = result;
    revision += 1;
    return { ...change, edits };
  });
  return { spans, revision, state, changes, conflicts };
}
