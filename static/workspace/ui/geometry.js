// Between places on the screen and offsets in the text. The text stays plain text nodes, and marks are drawn behind it,
// so that labelling never moves a word sideways or breaks the order and joining of Arabic letters.

/** @import { Passage, Piece } from "../text/offsets.js" */
/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */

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
      if (last && Math.abs(last.top - top) < 8 && left <= last.right + 1 && last.left <= right + 1) {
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

/**
 * The boundary between characters that is nearest to a point, and the character under it, if there is one.
 * @param {Passage} text @param {HTMLElement} passage @param {number} x @param {number} y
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

/** @type {Map<string, number>} */
const widths = new Map();
/** @type {CanvasRenderingContext2D | undefined} */
let ruler;

/** The font of the labels' names on the text. @param {HTMLElement} element */
export const nameFont = (element) => `600 11px ${getComputedStyle(element).fontFamily}`;

/** How many pixels a label's name takes. @param {string} name @param {string} font */
export function widthOf(name, font) {
  if (!widths.has(name)) {
    ruler ??= /** @type {CanvasRenderingContext2D} */ (
      document.createElement("canvas").getContext("2d", { willReadFrequently: true })
    );
    ruler.font = font;
    widths.set(name, Math.ceil(ruler.measureText(name).width));
  }
  return widths.get(name) ?? 0;
}
