// Between places on the screen and offsets in the text. The text stays plain text nodes, and marks are drawn behind it,
// so that labelling never moves a word sideways or breaks the order and joining of Arabic letters.

/** @import { Passage, Piece } from "../text/offsets.js" */

/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u;
const LONGEST_LINE = 300; // characters

/** Letters of different fonts have boxes a little apart in height. @param {{top: number}} one @param {{top: number}} other */
export const onOneLine = (one, other) => Math.abs(one.top - other.top) < 8;

/** The text nodes of a block's words, each with the unit at which it starts. @param {Passage} text @param {HTMLElement} words */
function nodesOf(text, words) {
  let unit = text.toUnit(Number(words.dataset.start));
  return [...words.childNodes].flatMap((node) => {
    unit += node.textContent?.length ?? 0;
    return node instanceof Text ? [{ node, unit: unit - node.length }] : [];
  });
}

/** One box for each line that the piece runs over, in the viewport. @param {Passage} text @param {HTMLElement} words @param {Piece} piece */
export function boxesOf(text, words, [start, end]) {
  const [from, to] = [text.toUnit(start), text.toUnit(end)];
  const range = new Range();
  /** @type {Box[]} */
  const boxes = [];
  for (const { node, unit } of nodesOf(text, words)) {
    if (to <= unit || from >= unit + node.length) continue;
    range.setStart(node, Math.max(from - unit, 0));
    range.setEnd(node, Math.min(to - unit, node.length));
    for (const { left, right, top, bottom } of range.getClientRects()) {
      const last = boxes.at(-1);
      // WebKit gives a box for each word, and leaves the extra room between words out. No letter is as narrow as this.
      const gap = (bottom - top) / 6;
      if (last && onOneLine(last, { top }) && left <= last.right + gap && last.left <= right + gap) {
        Object.assign(last, { left: Math.min(last.left, left), right: Math.max(last.right, right) });
      } else if (right > left) boxes.push({ left, right, top, bottom });
    }
  }
  return boxes;
}

/** The same in whichever blocks the piece lies, and measured from the passage's corner. @param {Passage} text @param {HTMLElement} passage @param {Piece} piece @returns {Box[]} */
export function boxesIn(text, passage, piece) {
  const { x, y } = passage.getBoundingClientRect();
  return blocksIn(passage)
    .filter(
      (words, index, all) =>
        Number(words.dataset.start) < piece[1] && !(Number(all[index + 1]?.dataset.start) <= piece[0]),
    )
    .flatMap((words) => boxesOf(text, words, piece))
    .map(({ left, right, top, bottom }) => ({ left: left - x, right: right - x, top: top - y, bottom: bottom - y }));
}

/** @param {HTMLElement} passage */
const blocksIn = (passage) => [.../** @type {NodeListOf<HTMLElement>} */ (passage.querySelectorAll(".words"))];

/** @typedef {Box & {piece: Piece}} Glyph a character as it is seen, with its marks */
/** @typedef {{boundary: number, character?: number, x?: number, line?: Glyph[]}} Place */

/** The characters on a point's line, spaces aside, if it may have two directions. @param {Passage} text @param {HTMLElement} words @param {number} near an offset on it @param {number} y @returns {Glyph[]} */
function mixedLine(text, words, near, y) {
  let end = Math.max(0, near - LONGEST_LINE);
  const around = text.slice(end, near + LONGEST_LINE);
  if (!RIGHT_TO_LEFT.test(around)) return [];
  const glyphs = [...new Intl.Segmenter().segment(around)].flatMap(({ segment }) => {
    const piece = /** @type {Piece} */ ([end, (end += [...segment].length)]);
    return segment.trim() ? boxesOf(text, words, piece).map((box) => ({ ...box, piece })) : [];
  });
  const own = nearest(glyphs, ({ top, bottom }) => Math.abs((top + bottom) / 2 - y));
  return glyphs.filter((glyph) => onOneLine(glyph, own));
}

/** @param {Glyph[]} glyphs @param {(glyph: Glyph) => number} distance */
const nearest = (glyphs, distance) => glyphs.toSorted((one, other) => distance(one) - distance(other))[0];

/** Halfway across it. @param {Box} box */
export const middleOf = ({ left, right }) => (left + right) / 2;

/**
 * Where two directions meet, one point is two offsets, and the browser may give the one at the far end of the run.
 * So the character that is nearest to the point decides.
 * @param {Passage} text @param {Glyph[]} line @param {number} x @returns {Place}
 */
function placeOn(text, line, x) {
  const outside = (/** @type {Box} */ { left, right }) => Math.max(left - x, x - right);
  const glyph = nearest(line, outside);
  const [character, at] = [text.slice(...glyph.piece), line.indexOf(glyph)];
  // A sign has the direction of its neighbours.
  const leftwards = /[\p{L}\p{N}]/u.test(character)
    ? RIGHT_TO_LEFT.test(character) && !/\p{N}/u.test(character)
    : line[at - 1]?.left > glyph.left || line[at + 1]?.left < glyph.left;
  const boundary = glyph.piece[x < middleOf(glyph) === leftwards ? 1 : 0];
  return { boundary, character: outside(glyph) <= 2 ? glyph.piece[0] : undefined, x, line };
}

/** What a drag covers. Along a line with two directions, that is all the characters that it passed. @param {Place} from @param {Place} to @returns {Piece} */
export function pieceBetween(from, to) {
  const [left, right] = [from.x ?? 0, to.x ?? 0].sort((one, other) => one - other);
  const line = from.line && to.line && from.line[0].piece[0] === to.line[0].piece[0] ? to.line : [];
  const passed = line
    .filter((glyph) => left <= middleOf(glyph) && middleOf(glyph) <= right)
    .flatMap(({ piece }) => piece);
  const offsets = passed.length ? passed : line.length ? [from.boundary] : [from.boundary, to.boundary];
  return [Math.min(...offsets), Math.max(...offsets)];
}

/**
 * The boundary between characters that is nearest to a point, and the character under it, if there is one.
 * @param {Passage} text @param {HTMLElement} passage @param {number} x @param {number} y @returns {Place | undefined}
 */
export function placeAt(text, passage, x, y) {
  const blocks = blocksIn(passage);
  const words = blocks.findLast((block) => block.getBoundingClientRect().top <= y) ?? blocks[0];
  const { left, right, top, bottom } = words.getBoundingClientRect();
  const inside = [Math.min(Math.max(x, left + 1), right - 1), Math.min(Math.max(y, top + 1), bottom - 1)];
  passage.classList.add("looking"); // through names and handles
  const position = document.caretPositionFromPoint?.(inside[0], inside[1]);
  const range = position ? null : document.caretRangeFromPoint?.(inside[0], inside[1]); // Safari
  passage.classList.remove("looking");
  const found = nodesOf(text, words).find(({ node }) => node === (position?.offsetNode ?? range?.startContainer));
  if (!found) return undefined;
  const boundary = text.toOffset(found.unit + (position?.offset ?? range?.startOffset ?? 0));
  const line = mixedLine(text, words, boundary, inside[1]);
  if (line.length) return placeOn(text, line, x);
  const character = [boundary, boundary - 1].find((offset) =>
    boxesOf(text, words, [Math.max(offset, 0), offset + 1]).some((box) => box.left - 2 <= x && x <= box.right + 2),
  );
  return { boundary, character };
}

/** Where the active document's first span on the screen starts. */
export function firstSpanInView() {
  const top = document.querySelector(".desk")?.getBoundingClientRect().top ?? 0;
  const marks = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".active .mark.span"))];
  return Number(marks.find((mark) => mark.getBoundingClientRect().bottom > top)?.dataset.piece ?? Infinity);
}
