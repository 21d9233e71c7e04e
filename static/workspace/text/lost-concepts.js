// What becomes of the links between concepts when a person takes away a concept's last mention, or the last
// under a label that the link may join.
// The server leaves this to the page: a file may state a relation of a concept that its text never mentions.

/** @import { Annotations, Labels, Relation, RelationEdit, Span, SpanEdit } from "../types.js" */
import { relationToday } from "./aliases.js";
import { conceptsOf, relationKey } from "./annotations.js";
import { mentionsByConcept } from "./concepts.js";
import { spansAfter } from "./edits.js";
import { currentLabel } from "./scheme.js";

/**
 * Each concept whose last mention the edits take away, with any that only corrects its id.
 * That is one which was not mentioned before, and which all the mentions get.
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

/** Whether each end has a mention under a label that the link may join there, or none at all. @param {Labels} labels @param {Span[]} spans @param {Relation} link */
function fitsMentions(labels, spans, { label, head, tail }) {
  const { heads, tails, directed = true } = currentLabel(labels, label) ?? {};
  const [from, to] = [head, tail].map((id) => mentionsByConcept(spans).get(`${id}`));
  const under = (/** @type {Span[] | undefined} */ mentions, /** @type {string[] | undefined} */ names) =>
    !mentions || !names || mentions.some((span) => names.includes(currentLabel(labels, span.label)?.name ?? ""));
  return (under(from, heads) && under(to, tails)) || (!directed && under(to, heads) && under(from, tails));
}

/** The edits that correct or remove the links of the concepts that lose their last mention. @param {Labels} labels @param {Annotations} annotations @param {SpanEdit[]} edits @returns {RelationEdit[]} */
export function ofLostConcepts(labels, { spans, relations }, edits) {
  const between = relations.filter(({ head }) => typeof head === "string");
  if (!between.length || !edits.length) return [];
  /** @type {Map<unknown, string | null>} */
  const successors = new Map(lostConcepts(spans, edits));
  const taken = new Set(between.map(relationKey));
  const left = spansAfter(spans, edits);
  // One that a file gave between other labels is not this gesture's doing.
  const stopsFitting = (/** @type {Relation} */ before, /** @type {Relation} */ after) =>
    fitsMentions(labels, spans, before) && !fitsMentions(labels, left, after);
  return between
    .filter((link) => successors.has(link.head) || successors.has(link.tail) || stopsFitting(link, link))
    .map((before) => {
      const [head, tail] = [before.head, before.tail].map((end) => (successors.has(end) ? successors.get(end) : end));
      const moved = head && tail && head !== tail ? relationToday(labels, { ...before, head, tail }) : null;
      const after = moved && !taken.has(relationKey(moved)) && !stopsFitting(before, moved) ? moved : null;
      if (after) taken.add(relationKey(after));
      return { before, after, of: "relation", derived: true };
    });
}
