// What becomes of a span's concept and attributes when its words or its label change.
// Those that came with a suggestion were true of its words, and go with them. Those that a person chose stay,
// as far as the new label has a place for them.

/** @import { Passage, Piece } from "../text/offsets.js" */
/** @import { Editor, Span } from "../types.js" */
import { conceptsOf, twinOf } from "../text/annotations.js";
import { mentionsByConcept } from "../text/concepts.js";
import { sharedConcept } from "../text/like-mentions.js";
import { defaultsOf, labelName } from "../text/scheme.js";
import { keyOf, overlaps, piecesOf, quoteOf, samePlace, spanOver } from "../text/spans.js";
import { standingProposals, withProposals } from "./proposals.js";

/** @typedef {Pick<Editor, "text" | "labels" | "suggestions" | "spans" | "relations" | "filled" | "stretches">} Context */

/** @type {WeakMap<Span[], Map<string, Span[]>>} */
const byWords = new WeakMap();

/** What was suggested for the span's words anywhere in the text, each offer once. @param {Context} context @param {Span} span */
function suggestedFor({ text, suggestions: { spans: suggestions } }, span) {
  if (!byWords.has(suggestions)) {
    /** @type {Map<string, Span[]>} */
    const quoted = new Map();
    const seen = new Set();
    for (const one of suggestions) {
      const quote = quoteOf(text, one);
      const offer = JSON.stringify([quote, one.label, one.concept, one.attributes]);
      if (!seen.has(offer)) quoted.set(quote, [...(quoted.get(quote) ?? []), one]);
      seen.add(offer);
    }
    byWords.set(suggestions, quoted);
  }
  return byWords.get(suggestions)?.get(quoteOf(text, span)) ?? [];
}

/** Whether the page filled in its concept, and the person has not confirmed that. @param {Context} context @param {Span} span */
export const isFilledIn = ({ filled }, span) =>
  !!span.concept && span.concept === span.offered && filled.includes(keyOf(span));

/** Whether its concept came with a suggestion, and was not chosen by a person. @param {Context} context @param {Span} span */
export const hasSuggestedConcept = (context, span) =>
  !!span.concept &&
  (!!span.doubt ||
    isFilledIn(context, span) ||
    suggestedFor(context, span).some(({ concept }) => concept === span.concept));

/** Whether the attribute's value came with a suggestion, perhaps before the span's words were changed. @param {Context} context @param {Span} span @param {string} name */
export function hasSuggestedValue(context, span, name) {
  const gave = (/** @type {Span} */ suggestion) => suggestion.attributes?.[name] === span.attributes?.[name];
  return (
    standingProposals(span).some((one) => one.name === name) ||
    suggestedFor(context, span).some(gave) ||
    context.suggestions.spans.some((one) => overlaps(one, span) && gave(one))
  );
}

/** @param {Context} context @param {string} label @param {string} name */
const attributeOf = ({ labels }, label, name) => labels.get(label)?.attributes?.find((known) => known.name === name);

/** @param {Passage} text @param {Span} span @param {string} value */
export const placesOfValue = (text, span, value) => piecesOf(span).flatMap((piece) => text.occurrences(value, piece));

/**
 * Whether a value stands in the old words and is whole in the new ones. Where the span has grown right beside it, it
 * may not be: "48" is no longer the amount of "24-48 horas".
 * @param {Passage} text @param {Span} before @param {Span} after @param {string} value
 */
export function stillReads(text, before, after, value) {
  const whole = (/** @type {Piece} */ [from, to]) =>
    piecesOf(after).some(([start, end]) => start <= from && to <= end) &&
    !(from === before.start && after.start < from) &&
    !(to === before.end && to < after.end);
  const places = placesOfValue(text, before, value);
  return places.length > 0 && places.every(whole);
}

/** Those of its concepts that have a link which could stay if the span had this label. @param {Context} context @param {Span} span */
export function linkedConcepts({ labels, relations }, span, label = span.label) {
  const admits = (/** @type {string[] | undefined} */ names) =>
    label === span.label || (names?.includes(labelName(labels, { label })) ?? true);
  return conceptsOf(span).filter((id) =>
    relations.some((link) => {
      const { heads, tails, directed = true } = labels.get(link.label) ?? {};
      const [isHead, isTail] = [link.head === id, link.tail === id];
      return directed
        ? (isHead && admits(heads)) || (isTail && admits(tails))
        : (isHead || isTail) && (admits(heads) || admits(tails));
    }),
  );
}

/** Whether the ids that the old label asks for mean nothing under the new one. @param {Context} context @param {string} from @param {string} to */
export function leavesVocabulary({ labels }, from, to) {
  const [old, now] = [labels.get(from), labels.get(to)];
  if (from === to || !old?.concept_ids) return false;
  const [had, has] = [old.vocabularies ?? [], now?.vocabularies ?? []];
  return had.length ? had.some((name) => !has.includes(name)) : has.length > 0 || !now?.concept_ids;
}

/** A span that a person draws. @param {Context} context @param {Piece[]} pieces @param {string} label */
export function newSpan(context, pieces, label) {
  const shared = sharedConcept(context, spanOver(pieces, { label }));
  return withProposals(context, spanOver(pieces, { label, attributes: defaultsOf(context.labels, label), ...shared }));
}

/** The span on other words or with another label. @param {Context} context @param {Span} span @param {Piece[]} pieces */
export function changedSpan(context, span, pieces, label = span.label) {
  const bare = spanOver(pieces, { label });
  if (keyOf(bare) === keyOf(span)) return span;
  const isText = (/** @type {string[]} */ [name]) => !attributeOf(context, label, name)?.values;
  const stays = (/** @type {string[]} */ [name, value]) => {
    const known = attributeOf(context, label, name);
    if (label !== span.label && !(known && (known.values?.includes(value) ?? true))) return false;
    // A value from a list says what kind of thing it is, or where it stands, which a word more or less leaves true.
    if (known?.values || samePlace(span, bare)) return true;
    return stillReads(context.text, span, bare, value) || !hasSuggestedValue(context, span, name);
  };
  const found = twinOf(context.suggestions, bare) ?? suggestedFor(context, bare).find((one) => one.label === label);
  const attributes = [
    // A default was never read from the words, so it outlasts them. One that the person cleared does not come back.
    ...Object.entries(defaultsOf(context.labels, label)).filter(
      ([name, value]) => label !== span.label || span.attributes?.[name] === value,
    ),
    ...Object.entries(found?.attributes ?? {}).filter(isText),
    ...Object.entries(span.attributes ?? {}).filter(stays),
  ];
  const forWords = sharedConcept(context, bare) ?? found;
  // A suggested concept stays for the sake of its links, unless the new words have another and it has other mentions.
  const holdsLinks = linkedConcepts(context, span, label).some(
    (id) => !forWords?.concept || mentionsByConcept(context.spans).get(id)?.length === 1,
  );
  const fits = span.concept && !leavesVocabulary(context, span.label, label);
  const { concept, doubt } = (fits && (holdsLinks || !hasSuggestedConcept(context, span)) ? span : forWords) ?? {};
  const proposed = span.proposed?.filter(({ name, value }) => stays([name, value]));
  const changed = spanOver(pieces, { label, attributes: Object.fromEntries(attributes), concept, doubt, proposed });
  return label === span.label ? changed : withProposals(context, changed, span);
}
