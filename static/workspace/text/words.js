// Where words begin and end, and how a selection snaps to them.

/** @import { Passage, Piece } from "./offsets.js" */
import { countLeading } from "./sorted.js";

// A letter of a script that puts no spaces between words. `annotator/text/scripts.py` says the same for the server.
const UNSPACED = String.raw`(?:(?!\p{Nd}|\p{P})[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ーｰﾞﾟ\p{sc=Thai}\p{sc=Laoo}\p{sc=Mymr}\p{sc=Khmr}])`;
const LETTER = String.raw`(?:(?!${UNSPACED})[\p{L}\p{N}\p{M}])`;
// One word each: 2,5 and Crohn's and CD4+. A percent sign stands alone.
const SPACED_WORD = String.raw`${LETTER}+(?:(?<=\d)[.,]\d${LETTER}*)*(?:['’]s(?!${LETTER})|\++(?!${LETTER}))?|%`;
const WORD_OR_RUN = new RegExp(String.raw`${SPACED_WORD}|(?:${UNSPACED}\p{M}*)+`, "gu");
const WORD_OR_CHARACTER = new RegExp(String.raw`${SPACED_WORD}|${UNSPACED}\p{M}*`, "gu");
const HAS_UNSPACED = new RegExp(UNSPACED, "u");
// Marks that spell are no accents: the vowels and tones of South and Southeast Asia, and the voicing of kana.
const ACCENT = /(?![\u0900-\u109f]|[\u1700-\u1aaf]|[\u1b00-\u1c4f]|[\ua800-\uabff]|\u3099|\u309a)\p{M}|\u0640/gu;
const BRACKETS = ["()", "[]", "（）"];

/** @type {WeakMap<Passage, Piece[]>} */
const wordsByText = new WeakMap();

/** @type {Intl.Segmenter | undefined} */
let segmenter;

/** Where there are no spaces, the browser's dictionary tells the words. @param {Passage} text @param {Piece} piece @returns {Piece[]} */
function segmented(text, piece) {
  const run = text.slice(...piece);
  if (!HAS_UNSPACED.test(run)) return [piece];
  segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" });
  let [end] = piece;
  return Array.from(segmenter.segment(run), ({ segment }) => [end, (end += [...segment].length)]);
}

/** @param {Passage} text */
function findWords(text) {
  const found = text.find(WORD_OR_RUN);
  return HAS_UNSPACED.test(text.string) ? found.flatMap((piece) => segmented(text, piece)) : found;
}

/** @param {Passage} text */
export function wordsOf(text) {
  const words = wordsByText.get(text) ?? findWords(text);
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

/**
 * Whether the offset is inside a word. Any Han character may begin or end a term, whatever the browser takes for a word.
 * @param {Passage} text @param {number} offset
 */
export function splitsWord(text, offset) {
  const besideHan = /^\p{sc=Han}\P{M}|\p{sc=Han}$/u.test(text.slice(offset - 1, offset + 1));
  return !besideHan && (wordAfter(text, offset)?.[0] ?? offset) < offset;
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
  const stays = (/** @type {Piece} */ word, /** @type {number} */ offset) =>
    beforeUnit(word, offset) || (word[0] < offset && offset < word[1] && !splitsWord(text, offset));
  return balanced(text, [stays(first, start) ? start : first[0], stays(last, end) ? end : last[1]]);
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
export const folded = (words) => words.normalize("NFD").replace(ACCENT, "").toLowerCase();

/** The runs of words that start as the query's words do. @param {Passage} text @param {string} query @returns {Piece[]} */
export function phrasesLike(text, query) {
  const sought = folded(query).match(WORD_OR_CHARACTER) ?? [];
  // A query alone may be cut into other words than it is in a sentence.
  const words = !sought.length ? [] : HAS_UNSPACED.test(query) ? text.find(WORD_OR_CHARACTER) : wordsOf(text);
  const fits = (/** @type {number} */ first) =>
    sought.every(
      (start, index) => words[first + index] && folded(text.slice(...words[first + index])).startsWith(start),
    );
  return words.flatMap(([start], first) => (fits(first) ? [[start, words[first + sought.length - 1][1]]] : []));
}
