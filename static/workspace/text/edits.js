// An edit is an annotation before and after, and a gesture is the edits that apply together.
// The server has the same rules in annotator/text/edits.py, and tests/edit_cases.json holds both to them.

/** @import { Annotation, Annotations, Edit, End, Kind, Labels, Relation, RelationEdit, Span, SpanEdit } from "../types.js" */
import { editToday } from "./aliases.js";
import { endOn, KINDS, rankOf, relationKey, relationOrder, spansJoinedBy, twinOf } from "./annotations.js";
import { keyOf } from "./spans.js";

/** What it is an edit of. @param {Edit} edit @returns {Kind} */
export const kindOf = (edit) => edit.of ?? "span";

/** @param {Edit} edit @returns {edit is SpanEdit} */
export const isOfSpan = (edit) => kindOf(edit) === "span";

/** The edits that the person made, without those that follow from them. @param {Edit[]} edits */
export const ownEdits = (edits) => edits.filter(({ derived }) => !derived);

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
function relationsNear(relations, edits) {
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

/** The relation with its ends where the span has moved to. @param {Relation} relation @param {Span} from @param {Span} to */
function moved(relation, from, to) {
  const follow = (/** @type {End} */ end) => (JSON.stringify(end) === JSON.stringify(endOn(from)) ? endOn(to) : end);
  return { ...relation, head: follow(relation.head), tail: follow(relation.tail) };
}

/** The relations on each span, kept up to date while a gesture is read. */
class RelationsBySpan {
  /** @type {Map<string, Map<string, Relation>>} */
  #held = new Map();

  /** @param {Relation[]} relations */
  constructor(relations) {
    for (const after of relations) this.track({ before: null, after });
  }

  /** @param {Span} span */
  on(span) {
    return [...(this.#held.get(keyOf(span))?.values() ?? [])].sort(relationOrder);
  }

  /** @param {Pick<RelationEdit, "before" | "after">} edit */
  track({ before, after }) {
    if (before) for (const key of spansJoinedBy(before).map(keyOf)) this.#held.get(key)?.delete(relationKey(before));
    if (after)
      for (const key of spansJoinedBy(after).map(keyOf))
        this.#held.set(key, (this.#held.get(key) ?? new Map()).set(relationKey(after), after));
  }
}

/**
 * A gesture's edits, each followed by those that move or remove the relations of the span that it changes.
 * A relation that the gesture itself goes on to edit is left to it, so a complete gesture, or its undo, gains nothing.
 * @param {Relation[]} relations @param {Edit[]} gesture
 * @param {(edit: Edit) => Edit} [asRead] gives an edit the label ids that `relations` have
 * @returns {Edit[]}
 */
export function withDerived(relations, gesture, asRead = (edit) => edit) {
  if (!relations.length && gesture.every(isOfSpan)) return gesture;
  const read = gesture.map(asRead);
  const bySpan = new RelationsBySpan(relationsNear(relations, read));
  /** Where in the gesture each relation is edited last. */
  const lastEdited = new Map(
    read.flatMap((edit, index) => (edit.of === "relation" && edit.before ? [[relationKey(edit.before), index]] : [])),
  );
  return read.flatMap((edit, index) => {
    if (edit.of === "relation") bySpan.track(edit);
    if (!isOfSpan(edit)) return gesture[index];
    const { before, after } = edit;
    if (!before || (after && keyOf(after) === keyOf(before))) return gesture[index];
    /** @type {RelationEdit[]} */
    const derived = bySpan
      .on(before)
      .filter((relation) => (lastEdited.get(relationKey(relation)) ?? -1) < index)
      .map((relation) => ({
        before: relation,
        after: after && moved(relation, before, after),
        of: "relation",
        derived: true,
      }));
    for (const one of derived) bySpan.track(one);
    return [gesture[index], ...derived];
  });
}

/**
 * An earlier gesture or its undo, with the derived edits that it needs now: since then, links may have come and gone.
 * A link that went with its span cannot be derived, so the edit that brings it back stays, if both its spans will be there.
 * @param {Labels} labels @param {Annotations} annotations @param {Edit[]} edits
 */
export function derivedAfresh(labels, annotations, edits) {
  const today = (/** @type {Edit} */ edit) => editToday(labels, edit);
  const restores = edits.some(({ derived, before }) => derived && !before);
  const spanEdits = restores ? edits.map(today).filter(isOfSpan) : [];
  const placed = new Set(spanEdits.flatMap(({ after }) => (after ? keyOf(after) : [])));
  const gesture = edits.flatMap((edit) => {
    if (!edit.derived) return edit;
    if (edit.before) return [];
    const joined = spansJoinedBy(/** @type {Relation} */ (today(edit).after));
    if (!joined.every((span) => placed.has(keyOf(span)) || twinOf(annotations, span))) return [];
    // If its span is back already, it follows from nothing in this gesture.
    return joined.some((span) => placed.has(keyOf(span))) ? edit : { before: null, after: edit.after, of: edit.of };
  });
  return withDerived(annotations.relations, gesture, today);
}
