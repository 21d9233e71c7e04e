// Spans with the same label and the same words, whatever their case. They nearly always mean the same concept.

/** @import { Passage } from "./offsets.js" */
/** @import { Labels, Span } from "../types.js" */
import { quoteOf } from "./spans.js";

/** Whether concept ids are part of this span's work. @param {Labels} labels @param {Pick<Span, "label">} span */
export const takesConcept = (labels, span) => !!labels.get(span.label)?.concept_ids;

/** Whether it lacks the id that its label asks for, or has one that is doubted. @param {Labels} labels @param {Span} span */
export const isUnsettled = (labels, span) => takesConcept(labels, span) && (!span.concept || !!span.doubt);

/** What like mentions share. @param {Passage} text @param {Span} span */
export const likenessOf = (text, span) => `${span.label} ${quoteOf(text, span).toLowerCase()}`;

/** @type {WeakMap<Span[], Map<string, Span[]>>} */
const known = new WeakMap();

/** Those of the document's spans that are like this one, in reading order. @param {{text: Passage, spans: Span[]}} document @param {Span} span */
export function likeMentions({ text, spans }, span) {
  let groups = known.get(spans);
  if (!groups) {
    known.set(spans, (groups = new Map()));
    for (const one of spans) {
      const likeness = likenessOf(text, one);
      if (!groups.has(likeness)) groups.set(likeness, []);
      groups.get(likeness)?.push(one);
    }
  }
  return groups.get(likenessOf(text, span)) ?? [];
}

/** The id that most of a new span's like mentions have. It is in doubt if all of theirs are. @param {{text: Passage, labels: Labels, spans: Span[]}} document @param {Span} span @returns {Pick<Span, "concept" | "doubt"> | undefined} */
export function sharedConcept(document, span) {
  if (!takesConcept(document.labels, span)) return undefined;
  const named = likeMentions(document, span).filter(({ concept }) => concept);
  const sure = named.filter(({ doubt }) => !doubt);
  /** @type {Map<string | undefined, number>} */
  const counts = new Map();
  for (const { concept } of sure.length ? sure : named) counts.set(concept, (counts.get(concept) ?? 0) + 1);
  const [commonest] = [...counts].sort((one, other) => other[1] - one[1]);
  return commonest && { concept: commonest[0], doubt: !sure.length };
}
