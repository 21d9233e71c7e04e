// Making the last change again at every identical mention.

/** @import { Passage, Piece } from "../text/offsets.js" */
/** @import { Edit, Editor, Span } from "../types.js" */
import { conflict, contains, keyOf, piecesOf, placing, spanOver } from "../text/spans.js";
import { splitsWord } from "../text/words.js";

/** @param {string} phrase */
const literal = (phrase) => phrase.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/**
 * Where else the phrase stands as whole words. A capital that only opens a sentence makes no difference.
 * @param {Passage} text @param {Piece} piece
 */
function mentionsOf(text, [start, end]) {
  const plain = (/** @type {Piece} */ [from, to]) => {
    const quote = text.slice(from, to);
    const opensSentence = from === 0 || /([.!?]\s+|\n)$/.test(text.slice(from - 3, from));
    return opensSentence ? quote.replace(/^\p{Lu}(?=\p{Ll})/u, (capital) => capital.toLowerCase()) : quote;
  };
  const [phrase, plainPhrase] = [text.slice(start, end), plain([start, end])];
  return text
    .find(new RegExp(literal(phrase), "giu"))
    .filter(([from, to]) => to <= start || from >= end)
    .filter((found) => text.slice(...found) === phrase || plain(found) === plainPhrase)
    .filter(
      ([from, to]) =>
        splitsWord(text, from) === splitsWord(text, start) && splitsWord(text, to) === splitsWord(text, end),
    );
}

/** @param {Span} span @param {number} by */
const shifted = (span, by) =>
  spanOver(
    piecesOf(span).map(([start, end]) => [start + by, end + by]),
    span,
  );

/** What repeating would do: the mentions that it changes, and the edits. @param {Editor} editor */
export function repetition({ text, labels, spans, last }) {
  /** @type {{mentions: Piece[], edits: Edit[]}} */
  const plan = { mentions: [], edits: [] };
  const model = [last?.before, last?.after].filter((span) => !!span);
  if (!last || !model.length) return plan;
  const start = Math.min(...model.map((span) => span.start));
  for (const mention of mentionsOf(text, [start, Math.max(...model.map((span) => span.end))])) {
    const [before, after] = [last.before, last.after].map((span) => span && shifted(span, mention[0] - start));
    const near = spans.filter((span) => span.start < mention[1] && mention[0] < span.end);
    const old = near.find((span) => before && keyOf(span) === keyOf(before)) ?? null;
    // A longer span around the mention is a decision of its own, so it is left alone.
    if (after && near.some((span) => span !== old && conflict(labels, span, after) && !contains(after, span))) continue;
    const edits = after ? placing(labels, near, old, after) : old ? [{ before: old, after: null }] : [];
    if (edits.length) plan.mentions.push(mention);
    plan.edits.push(...edits);
  }
  return plan;
}
