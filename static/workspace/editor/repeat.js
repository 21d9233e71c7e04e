// Making the last change again at every identical mention.

/** @import { Passage, Piece } from "../text/offsets.js" */
/** @import { Editor, Span, SpanEdit } from "../types.js" */
import { defaultsOf } from "../text/scheme.js";
import { conflict, contains, keyOf, piecesOf, placing, samePlace, spanOver } from "../text/spans.js";
import { splitsWord } from "../text/words.js";
import { changedSpan, hasSuggestedConcept, hasSuggestedValue, newSpan } from "./carrying.js";
import { inOwnContext } from "./proposals.js";

/**
 * Where else the phrase stands as whole words, in order. A capital that only opens a sentence makes no difference.
 * @param {Passage} text @param {Piece} piece
 */
function mentionsOf(text, [start, end]) {
  const plain = (/** @type {Piece} */ [from, to]) => {
    const quote = text.slice(from, to);
    const opensSentence = from === 0 || /([.!?]\s+|\n)$/.test(text.slice(from - 3, from));
    return opensSentence ? quote.replace(/^\p{Lu}(?=\p{Ll})/u, (capital) => capital.toLowerCase()) : quote;
  };
  const [phrase, plainPhrase] = [text.slice(start, end), plain([start, end])];
  const capitalised = plainPhrase.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());
  let reached = 0;
  return [...new Set([phrase, plainPhrase, capitalised])]
    .flatMap((spelling) => text.occurrences(spelling))
    .filter(([from, to]) => to <= start || from >= end)
    .filter((found) => text.slice(...found) === phrase || plain(found) === plainPhrase)
    .filter(
      ([from, to]) =>
        splitsWord(text, from) === splitsWord(text, start) && splitsWord(text, to) === splitsWord(text, end),
    )
    .sort((one, other) => one[0] - other[0])
    .filter(([from, to]) => from >= reached && (reached = to));
}

/** Each mention with the spans that touch it, in one sweep along both. @param {Piece[]} mentions @param {Span[]} spans */
function withSpansNear(mentions, spans) {
  /** @type {Span[]} */
  let near = [];
  let next = 0;
  return mentions.map((mention) => {
    const first = next;
    while (spans[next]?.start < mention[1]) next += 1;
    near = near.concat(spans.slice(first, next)).filter((span) => span.end > mention[0]);
    return { mention, near };
  });
}

/** @param {Span} span @param {number} by */
const shifted = (span, by) =>
  spanOver(
    piecesOf(span).map(([start, end]) => [start + by, end + by]),
    span,
  );

/**
 * Another mention's span, with the details that the person set on the way from `from` to `to`. Where they had chosen
 * something else for this mention, that stays.
 * @param {Editor} editor @param {Span} span @param {Span} from @param {Span} to
 */
function withSameDetails(editor, span, from, to) {
  const attributes = { ...span.attributes };
  for (const name of Object.keys({ ...from.attributes, ...to.attributes })) {
    const [own, was, now] = [span, from, to].map((one) => one.attributes?.[name]);
    const chosen = own && own !== defaultsOf(editor.labels, span.label)[name] && !hasSuggestedValue(editor, span, name);
    if (was === now || (chosen && own !== was)) continue;
    if (now) attributes[name] = now;
    else delete attributes[name];
  }
  const open = !span.concept || span.concept === from.concept || hasSuggestedConcept(editor, span);
  const { concept, doubt, offered } = open && from.concept !== to.concept ? to : span;
  return spanOver(piecesOf(span), { label: span.label, attributes, concept, doubt, offered, proposed: span.proposed });
}

/** The last change as it would be made at one other mention. @param {Editor} editor @param {SpanEdit} last @param {number} by how far on the mention is @param {Span[]} near @returns {SpanEdit[]} */
function editsAtMention(editor, last, by, near) {
  const { labels } = editor;
  const [before, after] = [last.before, last.after].map((span) => span && shifted(span, by));
  const like = (/** @type {Span | null} */ model) => near.find((span) => model && keyOf(span) === keyOf(model));
  const [asBefore, asAfter] = [like(before), like(after)];
  if (!after || !last.after) return asBefore ? [{ before: asBefore, after: null }] : [];
  // A mention that has the label already is a decision of its own, and so is a longer span around it.
  if (asAfter && asAfter !== asBefore) return [];
  const covers = (/** @type {Span} */ span) => !asBefore && span.label === after.label && contains(span, after);
  const rivals = (/** @type {Span} */ span) => conflict(labels, span, after) && !contains(after, span);
  if (near.some((span) => span !== asBefore && (covers(span) || rivals(span)))) return [];
  const old = asBefore ?? near.find((span) => samePlace(span, after) && conflict(labels, span, after));
  if (!old) return placing(labels, near, null, inOwnContext(editor, after));
  const [pieces, label] = [piecesOf(last.after), after.label];
  const untouched = last.before ? changedSpan(editor, last.before, pieces, label) : newSpan(editor, pieces, label);
  const changed = changedSpan(editor, old, piecesOf(after), label);
  return placing(labels, near, old, withSameDetails(editor, changed, untouched, last.after));
}

/** @typedef {{mentions: Piece[], edits: SpanEdit[]}} Plan */

/** The page asks at every redraw, and most change neither the spans nor the last edit. @type {WeakMap<SpanEdit, {spans: Span[], plan: Plan}>} */
const plans = new WeakMap();

/** What repeating would do: the mentions that it changes, and the edits. @param {Editor} editor */
export function repetition(editor) {
  const { text, spans, last } = editor;
  const known = last && plans.get(last);
  if (known?.spans === spans) return known.plan;
  /** @type {Plan} */
  const plan = { mentions: [], edits: [] };
  const model = [last?.before, last?.after].filter((span) => !!span);
  if (!last || !model.length) return plan;
  const start = Math.min(...model.map((span) => span.start));
  const mentions = mentionsOf(text, [start, Math.max(...model.map((span) => span.end))]);
  for (const { mention, near } of withSpansNear(mentions, spans)) {
    const edits = editsAtMention(editor, last, mention[0] - start, near);
    if (edits.length) plan.mentions.push(mention);
    plan.edits.push(...edits);
  }
  plans.set(last, { spans, plan });
  return plan;
}
