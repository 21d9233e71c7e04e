// Where words begin and end, and how a selection snaps to them.

/** @import { Passage, Piece } from "./offsets.js" */
import { countLeading } from "./offsets.js";

const LETTER = String.raw`(?:(?!\p{sc=Han})[\p{L}\p{N}\p{M}])`;
// One word each: 2,5 and Crohn's and CD4+. A Chinese character and a percent sign stand alone.
const WORD = new RegExp(
  String.raw`${LETTER}+(?:(?<=\d)[.,]\d${LETTER}*)*(?:['’]s(?!${LETTER})|\++(?!${LETTER}))?|\p{sc=Han}|%`,
  "gu",
);
const BRACKETS = ["()", "[]"];

/** @type {WeakMap<Passage, Piece[]>} */
const wordsByText = new WeakMap();

/** @param {Passage} text */
export function wordsOf(text) {
  const words = wordsByText.get(text) ?? text.find(WORD);
  wordsByText.set(text, words);
  return words;
}

/** The first word that ends after the offset. @param {Passage} text @param {number} offset @returns {Piece | undefined} */
export function wordAfter(text, offset) {
  const words = wordsOf(text);
  return words[countLeading(words, ([, end]) => end <= offset)];
}

/** The last word that starts before the offset. @param {Passage} text @param {number} offset @returns {Piece | undefined} */
export function wordBefore(text, offset) {
  const words = wordsOf(text);
  return words[countLeading(words, ([start]) => start < offset) - 1];
}

/** Whether the offset is inside a word. @param {Passage} text @param {number} offset */
export function splitsWord(text, offset) {
  return (wordAfter(text, offset)?.[0] ?? offset) < offset;
}

/** Without the white space at either end. @param {Passage} text @param {Piece} piece @returns {Piece} */
export function trimmed(text, [start, end]) {
  const quote = text.slice(start, end);
  const from = start + quote.length - quote.trimStart().length;
  return [from, Math.max(from, end - quote.length + quote.trimEnd().length)];
}

/** With the bracket just outside it, if its partner is inside. @param {Passage} text @param {Piece} piece @returns {Piece} */
function balanced(text, [start, end]) {
  for (const [open, close] of BRACKETS) {
    const quote = text.slice(start, end);
    const unclosed = quote.split(open).length - quote.split(close).length;
    if (unclosed > 0 && text.slice(end, end + 1) === close) end += 1;
    if (unclosed < 0 && text.slice(start - 1, start) === open) start -= 1;
  }
  return [start, end];
}

/**
 * The whole words that a piece touches. An end that falls between a number and its unit (10|mg) stays there.
 * @param {Passage} text @param {Piece} piece @returns {Piece}
 */
export function snapped(text, [start, end]) {
  const [first, last] = [wordAfter(text, start), wordBefore(text, end)];
  if (!first || !last || first[0] >= end) return trimmed(text, [start, end]);
  const beforeUnit = (/** @type {Piece} */ word, /** @type {number} */ offset) =>
    /^[\d.,]+$/.test(text.slice(word[0], offset)) && /^\p{Ll}\p{L}*$/u.test(text.slice(offset, word[1]));
  return balanced(text, [beforeUnit(first, start) ? start : first[0], beforeUnit(last, end) ? end : last[1]]);
}

/**
 * The piece with one end moved by a word or a character, or undefined if there is no room for that.
 * @param {Passage} text @param {Piece} piece
 * @param {{edge: "start" | "end", by: number, exact?: boolean}} move `by` is 1 or -1
 * @returns {Piece | undefined}
 */
export function stepped(text, piece, { edge, by, exact }) {
  const side = edge === "start" ? 0 : 1;
  const moved = (/** @type {number} */ to) => /** @type {Piece} */ (piece.with(side, to));
  if (exact) {
    let character = text.characterAt(by > 0 ? piece[side] : piece[side] - 1);
    while (character) {
      const to = character[by > 0 ? 1 : 0];
      const result = trimmed(text, moved(to));
      if (result[0] >= result[1]) return undefined;
      if (result[side] !== piece[side]) return result;
      character = text.characterAt(by > 0 ? to : to - 1);
    }
    return undefined;
  }
  const words = wordsOf(text);
  const passed = countLeading(words, (word) => word[side] < piece[side] + (by > 0 ? 1 : 0));
  for (let index = by > 0 ? passed : passed - 1; words[index]; index += by) {
    const candidate = moved(words[index][side]);
    if (candidate[0] >= candidate[1]) return undefined;
    const to = balanced(text, candidate)[side];
    if (to !== piece[side]) return moved(to);
  }
  return undefined;
}

/** Without case or accents. @param {string} words */
export const folded = (words) => words.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** The runs of words that start as the query's words do. @param {Passage} text @param {string} query @returns {Piece[]} */
export function phrasesLike(text, query) {
  const sought = folded(query).match(WORD) ?? [];
  const words = sought.length ? wordsOf(text) : [];
  const fits = (/** @type {number} */ first) =>
    sought.every(
      (start, index) => words[first + index] && folded(text.slice(...words[first + index])).startsWith(start),
    );
  return words.flatMap(([start], first) => (fits(first) ? [[start, words[first + sought.length - 1][1]]] : []));
}
