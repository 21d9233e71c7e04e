// An edit is an annotation before and after, and a gesture is the edits that apply together.
// The server has the same rules in annotator/text/edits.py, and tests/edit_cases.json holds both to them.

/** @import { Annotation, Annotations, Edit, End, Kind, Relation, Span, SpanEdit } from "../types.js" */
import { isSpan, kindOfOne, KINDS, rankOf, spansJoinedBy, twinOf } from "./annotations.js";
import { keyOf } from "./spans.js";

/** What it is an edit of. @param {Edit} edit @returns {Kind} */
export const kindOf = (edit) => edit.of ?? "span";

/** @param {Edit} edit @returns {edit is SpanEdit} */
export const isOfSpan = (edit) => kindOf(edit) === "span";

/** The edits that the person made, without those that follow from them or were offered. @param {Edit[]} edits */
export const ownEdits = (edits) => edits.filter(({ derived, offered }) => !derived && !offered);

/** Whether a change is nothing but the page's offer. @param {Edit[]} edits */
export const isOffer = (edits) => edits.length > 0 && edits.every(({ offered }) => offered);

/** The edits that take these ones back. @param {Edit[]} edits */
export const inverse = (edits) =>
  edits.map((edit) => /** @type {Edit} */ ({ ...edit, before: edit.after, after: edit.before })).reverse();

/**
 * The annotations after all the edits, or null if they are not what an edit expects, or if an end would dangle.
 * It derives nothing. A layer that no edit is of stays the same array, so that what was worked out from it still holds.
 * @param {Annotations} annotations @param {Edit[]} edits @returns {Annotations | null}
 */
export function applyEdits({ spans, relations, categories }, edits) {
  const result = { spans, relations, categories };
  for (const kind of new Set(edits.map(kindOf)))
    Object.assign(result, { [KINDS[kind].layer]: [...result[KINDS[kind].layer]] });
  for (const edit of edits) {
    const [{ before, after }, kind] = [edit, kindOf(edit)];
    /** @type {Annotation[]} */
    const held = result[KINDS[kind].layer];
    if (before) {
      const found = twinOf(result, before, kind);
      if (!found || !KINDS[kind].same(found, before)) return null;
      held.splice(rankOf(result, before, kind), 1);
    }
    if (after) {
      if (twinOf(result, after, kind)) return null;
      held.splice(rankOf(result, after, kind), 0, after);
    }
  }
  return leaveDanglingEnd(edits, result) ? null : result;
}

/** The few relations that may be on a span that these edits change, found without making any key. @param {Relation[]} relations @param {Edit[]} edits */
export function relationsNear(relations, edits) {
  const starts = new Set(edits.filter(isOfSpan).map(({ before }) => before?.start));
  const isNear = (/** @type {End} */ end) => typeof end !== "string" && starts.has(end[0][0][0]);
  return relations.filter(({ head, tail }) => isNear(head) || isNear(tail));
}

/** @param {Edit[]} edits @param {Annotations} result of those edits */
function leaveDanglingEnd(edits, result) {
  const made = edits.flatMap(
    (edit) => (edit.of === "relation" && edit.after && twinOf(result, edit.after, edit.of)) || [],
  );
  return [...made, ...relationsNear(result.relations, edits)]
    .flatMap(spansJoinedBy)
    .some((span) => !twinOf(result, span));
}

/** The edit from one annotation to another of its kind. @param {Annotation | null} before @param {Annotation | null} after */
export function editOf(before, after) {
  const one = /** @type {Annotation} */ (before ?? after);
  return /** @type {Edit} */ ({ before, after, ...(!isSpan(one) && { of: kindOfOne(one) }) });
}

/** The keys of the spans that these edits change or remove. @param {SpanEdit[]} edits */
export const keysEdited = (edits) => new Set(edits.flatMap(({ before }) => (before ? keyOf(before) : [])));

/** The spans that these edits would leave, in no order and without any check. @param {Span[]} spans @param {SpanEdit[]} edits */
export function spansAfter(spans, edits) {
  const edited = keysEdited(edits);
  return [...spans.filter((span) => !edited.has(keyOf(span))), ...edits.flatMap(({ after }) => after ?? [])];
}
