// What a span may be linked with, the likeliest first.

/** @import { Passage } from "../text/offsets.js" */
/** @import { Editor, Label, Relation, Span } from "../types.js" */
import { relationToday } from "../text/aliases.js";
import { conceptsOf, endOn, pairOf, relationKey, spansJoinedBy } from "../text/annotations.js";
import { joins, labelName } from "../text/scheme.js";
import { countLeading } from "../text/sorted.js";
import { keyOf } from "../text/spans.js";

/**
 * @typedef {object} Offer one end that can be picked
 * @property {Span[]} spans a span, or all the mentions of a concept
 * @property {Relation[]} links one for each label that fits
 */

/** The links that the labels allow between two spans. Each leads from the first, unless only the other way is allowed. @param {Editor} editor @param {Label[]} linkLabels @param {Span} from @param {Span} to @returns {Relation[]} */
function linksBetween({ labels }, linkLabels, from, to) {
  return (from === to ? [] : linkLabels).flatMap((label) => {
    const way = [
      [from, to],
      [to, from],
    ].find(([head, tail]) => joins(label, labelName(labels, head), labelName(labels, tail)));
    if (!way) return [];
    const [heads, tails] = way.map((span) => (label.between === "concepts" ? conceptsOf(span) : [endOn(span)]));
    return heads.flatMap((head) =>
      tails.filter((tail) => tail !== head).map((tail) => relationToday(labels, { label: label.id, head, tail })),
    );
  });
}

/** A span's own links, and those of its concepts. @param {Relation[]} relations @param {Span} span */
export function linksOf(relations, span) {
  const [key, concepts] = [keyOf(span), conceptsOf(span)];
  return relations.filter(({ head, tail }) =>
    [head, tail].some((end) =>
      typeof end === "string" ? concepts.includes(end) : end[0][0][0] === span.start && `${end[0]}:${end[1]}` === key,
    ),
  );
}

/** Mentions that can be linked only by their concept are one offer. @param {Span[]} spans @param {(span: Span) => Relation[]} linksTo @returns {Offer[]} */
function gathered(spans, linksTo) {
  /** @type {Map<string | Span, Offer>} */
  const offers = new Map();
  for (const span of spans) {
    const links = linksTo(span);
    const key = links.every(({ head }) => typeof head === "string") ? `${span.label} ${span.concept}` : span;
    if (links.length && !offers.has(key)) offers.set(key, { spans: [], links });
    if (links.length) offers.get(key)?.spans.push(span);
  }
  return [...offers.values()];
}

/** After this many ends come those that are linked already, so that they have keys however many spans there are. */
const LIKELY = 9;

/** @type {WeakMap<Passage, number[]>} */
const breaks = new WeakMap();

/** How many sentences and lines end before the span. @param {Passage} text @param {Span} span */
function sentenceNumber(text, { start }) {
  if (!breaks.has(text))
    breaks.set(
      text,
      text.find(/[.!?]\s+(?!\p{Ll}|\d)|[\n。！？।؟]/gu).map(([, end]) => end),
    );
  return countLeading(breaks.get(text) ?? [], (end) => end <= start);
}

/**
 * The ends for a link from this span, the nearest first. Those whose link is only suggested come first, to be accepted.
 * Then its own sentence goes before the others, and there the free ends before those that it is linked with, and these
 * before any that has such a link to another span.
 * @param {Editor} editor @param {Label[]} linkLabels @param {Span} from @param {(link: Relation) => boolean} [isTentative] @returns {Offer[]}
 */
export function endsFor(editor, linkLabels, from, isTentative) {
  const { text, spans, relations } = editor;
  const pairs = new Set(relations.map(pairOf));
  const suggested = new Set(relations.filter((link) => isTentative?.(link)).map(relationKey));
  const uses = new Set(relations.flatMap((link) => spansJoinedBy(link).map((end) => `${link.label} ${keyOf(end)}`)));
  // Of two that are as near, the one that follows.
  const distance = (/** @type {Span} */ span) => Math.max(span.start - from.end, from.start - span.end + 0.5, 0);
  const ranked = gathered(spans, (span) => linksBetween(editor, linkLabels, from, span)).map(({ spans, links }) => {
    const mentions = spans.toSorted((one, other) => distance(one) - distance(other));
    const [nearest] = mentions;
    const apart = sentenceNumber(text, nearest) !== sentenceNumber(text, from);
    const [linked, open] = [pairs.has(pairOf(links[0])), links.some((link) => suggested.has(relationKey(link)))];
    const taken = !apart && !linked && links.every(({ label }) => uses.has(`${label} ${keyOf(nearest)}`));
    const rank = [!open, apart, taken, linked, distance(nearest)].map(Number);
    return { rank, linked, offer: { spans: mentions, links } };
  });
  ranked.sort((one, other) => one.rank.map((value, index) => value - other.rank[index]).find(Boolean) ?? 0);
  const unlikely = ranked.splice(LIKELY).sort((one, other) => Number(other.linked) - Number(one.linked));
  return [...ranked, ...unlikely].map(({ offer }) => offer);
}

/** Where a link can start, in reading order. @param {Editor} editor @param {Label[]} linkLabels @returns {Offer[]} */
export function startsIn(editor, linkLabels) {
  // Two spans of each label, and two of its concepts, stand for all: no span is then tried against every other.
  /** @type {Map<string, Map<string | Span, Span>>} */
  const samples = new Map();
  for (const span of editor.spans) {
    const concepts = `${conceptsOf(span)}`;
    const sort = `${span.label} ${!concepts}`;
    const sample = samples.get(sort) ?? new Map();
    if (sample.size < 2) samples.set(sort, sample.set(span, span));
    const distinct = samples.get(span.label) ?? new Map();
    if (concepts && distinct.size < 2) samples.set(span.label, distinct.set(concepts, span));
  }
  const others = [...samples.values()].flatMap((sample) => [...sample.values()]);
  return gathered(editor.spans, (span) => others.flatMap((other) => linksBetween(editor, linkLabels, span, other)));
}
