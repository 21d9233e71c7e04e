// All that is said about a document: its spans, the relations between them, and its categories. None has an id: two
// are the same one if they have the same place and label. The server's side is annotator/text/annotations.py.

/** @import { Annotation, Annotations, Category, End, Kind, Relation, Span } from "../types.js" */
import { NO_CONCEPT } from "./concept-names.js";
import { countLeading } from "./sorted.js";
import { keyOf, piecesOf, readingOrder, same, samePlace } from "./spans.js";

/** The end that stands on this span. @param {Span} span @returns {End} */
export const endOn = (span) => [piecesOf(span), span.label];

/** The spans that a relation joins, without their details. An end that is a concept has none. @param {Relation} relation */
export const spansJoinedBy = ({ head, tail }) =>
  [head, tail].flatMap((end) => (typeof end === "string" ? [] : spanAt(end)));

/** @param {Exclude<End, string>} end @returns {Span} */
const spanAt = ([pieces, label]) => ({
  start: pieces[0][0],
  end: pieces[pieces.length - 1][1],
  label,
  fragments: pieces,
});

/** @param {string} one @param {string} other */
const alphabetically = (one, other) => Number(one > other) - Number(one < other);

/** Concepts come first, then spans by their offsets. @param {End} one @param {End} other */
function endOrder(one, other) {
  const [[offsets, label], [otherOffsets, otherLabel]] = [one, other].map((end) =>
    typeof end === "string" ? /** @type {const} */ ([[], end]) : /** @type {const} */ ([end[0].flat(), end[1]]),
  );
  const differences = offsets.map((offset, index) => offset - (otherOffsets[index] ?? -1));
  return differences.find(Boolean) || offsets.length - otherOffsets.length || alphabetically(label, otherLabel);
}

/** @param {Relation} relation @returns {Relation} */
export const reversed = (relation) => ({ ...relation, head: relation.tail, tail: relation.head });

/** @param {Relation} relation */
export const inReadingOrder = (relation) =>
  endOrder(relation.head, relation.tail) > 0 ? reversed(relation) : relation;

/** The same for all relations between two ends, whichever way they lead. @param {Relation} relation */
export const pairOf = ({ head, tail }) => JSON.stringify([head, tail].sort(endOrder));

/** The ids of the concepts that a span mentions: none, one, or several. @param {Span} span */
export const conceptsOf = ({ concept = "" }) => concept.split("|").filter((id) => id && id !== NO_CONCEPT);

/** @param {Relation} one @param {Relation} other */
const byEnds = (one, other) => endOrder(one.head, other.head) || endOrder(one.tail, other.tail);

/** @param {Category} one @param {Category} other */
const byLabel = (one, other) => alphabetically(one.label, other.label);

/** @param {Relation} one @param {Relation} other */
export const relationOrder = (one, other) => byEnds(one, other) || byLabel(one, other);

/** What makes two relations the same one. @param {Relation} relation */
export const relationKey = ({ head, tail, label }) => JSON.stringify([head, tail, label]);

/**
 * What differs between the kinds, so that all else is written once.
 * @template A
 * @typedef {object} Rules
 * @property {keyof Annotations} layer where they are kept
 * @property {(one: A) => string} key
 * @property {(one: A, other: A) => number} order
 * @property {(one: A, other: A) => boolean} same of two with one key: whether they are equal in all that a person can change
 * @property {(one: A, other: A) => boolean} samePlace whether one may be the other, re-labelled
 */

/** @type {Record<Kind, Rules<any>>} */
export const KINDS = {
  /** @type {Rules<Span>} */
  span: {
    layer: "spans",
    key: keyOf,
    order: readingOrder,
    same,
    samePlace,
  },
  /** @type {Rules<Relation>} */
  relation: {
    layer: "relations",
    key: relationKey,
    order: relationOrder,
    same: () => true,
    samePlace: (one, other) => !byEnds(one, other),
  },
  /** @type {Rules<Category>} */
  category: {
    layer: "categories",
    key: ({ label }) => label,
    order: byLabel,
    same: () => true,
    samePlace: () => false,
  },
};

/** @param {Annotation} one @returns {one is Span} */
export const isSpan = (one) => "start" in one;

/** @param {Annotation} one @returns {one is Relation} */
export const isRelation = (one) => "head" in one;

/** @param {Annotation} one @returns {Kind} */
export const kindOfOne = (one) => (isSpan(one) ? "span" : isRelation(one) ? "relation" : "category");

/** The key of an annotation of any kind. No two kinds share one. @param {Annotation} one */
export const keyOfOne = (one) => KINDS[kindOfOne(one)].key(one);

/** All three layers, each in order, from any form that the server sends. @param {Span[] | Partial<Annotations>} sent @returns {Annotations} */
export function annotationsOf(sent) {
  const { spans = [], relations = [], categories = [] } = Array.isArray(sent) ? { spans: sent } : sent;
  return {
    spans: spans.toSorted(readingOrder),
    relations: relations.toSorted(relationOrder),
    categories: categories.toSorted(byLabel),
  };
}

/** @param {Partial<Annotations>} annotations @returns {Annotation[]} */
export const allOf = ({ spans = [], relations = [], categories = [] }) => [...spans, ...relations, ...categories];

/** Those of each layer that pass the test. @param {Annotations} annotations @param {(one: Annotation) => unknown} passes @returns {Annotations} */
export const filtered = ({ spans, relations, categories }, passes) => ({
  spans: spans.filter(passes),
  relations: relations.filter(passes),
  categories: categories.filter(passes),
});

/** Where one with this key stands in its layer, or would stand. @param {Annotations} annotations @param {Annotation} one @param {Kind} kind */
export function rankOf(annotations, one, kind) {
  const { layer, order } = KINDS[kind];
  return countLeading(annotations[layer], (other) => order(other, one) < 0);
}

/**
 * The one that is held under this one's key.
 * @template {Annotation} A
 * @param {Annotations} annotations @param {A} one @param {Kind} [kind] @returns {A | undefined}
 */
export function twinOf(annotations, one, kind = "span") {
  const { layer, key } = KINDS[kind];
  const found = /** @type {A | undefined} */ (annotations[layer][rankOf(annotations, one, kind)]);
  return found && key(found) === key(one) ? found : undefined;
}

/** Those of the first that the second lacks, or has with other values. @param {Annotations} these @param {Annotations} those */
export const onlyIn = (these, those) =>
  allOf(these).filter((one) => {
    const twin = twinOf(those, one, kindOfOne(one));
    return !twin || !KINDS[kindOfOne(one)].same(one, twin);
  });
