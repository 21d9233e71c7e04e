// The concepts that a document's spans mention.

/** @import { Labels, Span } from "../types.js" */
/** @import { Passage } from "./offsets.js" */
import { conceptsOf } from "./annotations.js";
import { nameOfId } from "./concept-names.js";
import { labelName } from "./scheme.js";
import { quoteOf } from "./spans.js";

/** @type {WeakMap<Span[], Map<string, Span[]>>} */
const known = new WeakMap();

/** Each concept's mentions, in the order in which the text first names them. @param {Span[]} spans */
export function mentionsByConcept(spans) {
  let mentions = known.get(spans);
  if (mentions) return mentions;
  known.set(spans, (mentions = new Map()));
  for (const span of spans)
    for (const id of conceptsOf(span)) {
      if (!mentions.has(id)) mentions.set(id, []);
      mentions.get(id)?.push(span);
    }
  return mentions;
}

/** Its name in the vocabulary, else the words of its commonest mention, or "". A mention of several concepts counts only if there is no other. @param {{text: Passage, spans: Span[]}} document @param {string} id */
export function conceptName({ text, spans }, id) {
  if (nameOfId(id)) return nameOfId(id);
  const all = mentionsByConcept(spans).get(id) ?? [];
  const own = all.filter(({ concept }) => concept === id);
  /** @type {Map<string, {quote: string, count: number}>} */
  const uses = new Map();
  for (const quote of (own.length ? own : all).map((span) => quoteOf(text, span)))
    uses.set(quote.toLowerCase(), { quote, count: (uses.get(quote.toLowerCase())?.count ?? 0) + 1 });
  return [...uses.values()].sort((one, other) => other.count - one.count)[0]?.quote ?? "";
}

/** The concepts that are mentioned under a label with one of these names, or under any. @param {{labels: Labels, spans: Span[]}} document @param {string[]} [names] */
export function conceptsUnder({ labels, spans }, names) {
  const fits = (/** @type {Span} */ span) => names?.includes(labelName(labels, span)) ?? true;
  return [...mentionsByConcept(spans)].flatMap(([id, mentions]) => (mentions.some(fits) ? id : []));
}
