// What becomes of relations when the spans that they stand on are edited.
// The server has the same rules in annotator/text/derived_edits.py, and tests/edit_cases.json holds both to them.

/** @import { Annotations, Edit, End, Labels, Relation, RelationEdit, Span, SpanEdit } from "../types.js" */
import { editToday, relationToday } from "./aliases.js";
import { conceptsOf, endOn, relationKey, relationOrder, spansJoinedBy, twinOf } from "./annotations.js";
import { isOfSpan, relationsNear } from "./edits.js";
import { allows } from "./scheme.js";
import { keyOf } from "./spans.js";

const endKey = (/** @type {End} */ end) => JSON.stringify(end);

/** The relations at each end, kept up to date while a gesture is read. */
class RelationsByEnd {
  /** @type {Map<string, Map<string, Relation>>} */
  #held = new Map();

  /** @param {Labels} labels @param {Relation[]} relations */
  constructor(labels, relations) {
    this.labels = labels;
    for (const after of relations) this.track({ before: null, after });
  }

  /** @param {End} end */
  on(end) {
    return [...(this.#held.get(endKey(end))?.values() ?? [])].sort(relationOrder);
  }

  /** @param {Pick<RelationEdit, "before" | "after">} edit */
  track({ before, after }) {
    if (before) for (const end of [before.head, before.tail]) this.#held.get(endKey(end))?.delete(relationKey(before));
    if (after)
      for (const key of [after.head, after.tail].map(endKey))
        this.#held.set(key, (this.#held.get(key) ?? new Map()).set(relationKey(after), after));
  }

  /**
   * The edit that moves this end. The relation goes instead if the end has gone, or if it is there already.
   * @param {Relation} before @param {End} end @param {End | null} to @param {boolean} ifAllowed @returns {RelationEdit}
   */
  move(before, end, to, ifAllowed) {
    const follow = (/** @type {End} */ own) => (to && endKey(own) === endKey(end) ? to : own);
    const moved = relationToday(this.labels, { ...before, head: follow(before.head), tail: follow(before.tail) });
    const isThere = this.#held.get(endKey(moved.head))?.has(relationKey(moved));
    const after = !to || isThere || (ifAllowed && !allows(this.labels, moved)) ? null : moved;
    this.track({ before, after });
    return { before, after, of: "relation", derived: true };
  }
}

/**
 * Each concept whose last mention the edits take away, with any that only corrects its id.
 * That is one which was not mentioned before, and which all the mentions get. The undo then corrects it back.
 * @param {Span[]} spans @param {SpanEdit[]} edits @returns {[string, string | null][]}
 */
function lostConcepts(spans, edits) {
  const was = spans.flatMap(conceptsOf);
  const changes = edits.map(({ before, after }) => [before, after].map((span) => (span ? conceptsOf(span) : [])));
  const [taken, given] = [0, 1].map((side) => changes.flatMap((change) => change[side]));
  const count = (/** @type {string[]} */ ids, /** @type {string} */ id) => ids.filter((one) => one === id).length;
  const lost = [...new Set(taken)].filter(
    (id) => was.includes(id) && count(was, id) + count(given, id) <= count(taken, id),
  );
  return lost.sort().map((id) => {
    const [[, [successor]]] = changes.filter(([old]) => old.includes(id));
    const corrects = changes.every(([old, now]) =>
      old.includes(id)
        ? old.length === 1 && now.length === 1 && now[0] === successor
        : old.length !== 1 || now.length !== 1 || now[0] !== successor,
    );
    return [id, corrects && !was.includes(successor) ? successor : null];
  });
}

/**
 * A gesture's edits, with those that move or remove the relations of the spans and concepts that it changes.
 * A relation that the gesture itself goes on to edit is left to it, so a complete gesture, or its undo, gains nothing.
 * @param {Labels} labels @param {Annotations} annotations @param {Edit[]} gesture @returns {Edit[]}
 */
export function withDerived(labels, { spans, relations }, gesture) {
  if (!relations.length && gesture.every(isOfSpan)) return gesture;
  const read = gesture.map((edit) => editToday(labels, edit));
  const held = new RelationsByEnd(labels, relationsNear(relations, read));
  /** Where in the gesture each relation is edited last. */
  const lastEdited = new Map(
    read.flatMap((edit, index) => (edit.of === "relation" && edit.before ? [[relationKey(edit.before), index]] : [])),
  );
  const ofSpans = read.flatMap((edit, index) => {
    if (edit.of === "relation") held.track(edit);
    if (!isOfSpan(edit)) return gesture[index];
    const { before, after } = edit;
    if (!before || (after && keyOf(after) === keyOf(before))) return gesture[index];
    const derived = held
      .on(endOn(before))
      .filter((relation) => (lastEdited.get(relationKey(relation)) ?? -1) < index)
      .map((relation) => held.move(relation, endOn(before), after && endOn(after), after?.label !== before.label));
    return [gesture[index], ...derived];
  });
  const ofConcepts = lostConcepts(spans, read.filter(isOfSpan)).flatMap(([id, successor]) =>
    held.on(id).map((relation) => held.move(relation, id, successor, true)),
  );
  return [...ofSpans, ...ofConcepts];
}

/**
 * An earlier gesture or its undo, with the derived edits that it needs now: since then, links may have come and gone.
 * A link that went with its span cannot be derived, so the edit that brings it back stays, if both its spans will be there.
 * @param {Labels} labels @param {Annotations} annotations @param {Edit[]} edits
 */
export function derivedAfresh(labels, annotations, edits) {
  const today = (/** @type {Edit} */ edit) => editToday(labels, edit);
  const restores = edits.some(({ derived, before }) => derived && !before);
  const placed = restores ? edits.map(today).flatMap((edit) => (isOfSpan(edit) && edit.after) || []) : [];
  const [keys, concepts] = [new Set(placed.map(keyOf)), new Set(placed.flatMap(conceptsOf))];
  const gesture = edits.flatMap((edit) => {
    if (!edit.derived) return edit;
    if (edit.before) return [];
    const relation = /** @type {Relation} */ (today(edit).after);
    const joined = spansJoinedBy(relation);
    if (!joined.every((span) => keys.has(keyOf(span)) || twinOf(annotations, span))) return [];
    const follows =
      joined.some((span) => keys.has(keyOf(span))) ||
      [relation.head, relation.tail].some((end) => typeof end === "string" && concepts.has(end));
    // If its span is back already, it follows from nothing in this gesture.
    return follows ? edit : { before: null, after: edit.after, of: edit.of };
  });
  return withDerived(labels, annotations, gesture);
}
