// The page's own address, which can name a document and a place in it.

/** @import { Worksheet } from "../types.js" */
/** @import { Piece } from "../text/offsets.js" */
import { wordAfter } from "../text/words.js";
import { placeAt } from "./geometry.js";

/** With no document, it opens at the first unfinished one. @param {number} [id] @param {Piece} [place] */
export function addressAt(id, place) {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries({ at: id, place: place?.join("-") })) {
    if (value === undefined) url.searchParams.delete(name);
    else url.searchParams.set(name, String(value));
  }
  return url.pathname + url.search;
}

/** The selected words if they are on the screen, or else the word in the middle of a text that is scrolled. @param {Worksheet} worksheet @returns {Piece | undefined} */
export function placeInView({ editor: { text, selection } }) {
  const desk = /** @type {HTMLElement} */ (document.querySelector(".desk"));
  const { top, bottom, left } = desk.getBoundingClientRect();
  const mark = desk.querySelector(".mark.selected")?.getBoundingClientRect();
  const passage = /** @type {HTMLElement | null} */ (desk.querySelector(".active .passage"));
  const isScrolled = passage && desk.matches(".reading") && desk.scrollTop > 0;
  if (mark && (!isScrolled || (top < mark.bottom && mark.top < bottom))) return [selection.start, selection.end];
  const middle = isScrolled && placeAt(text, passage, left, (top + bottom) / 2);
  return middle ? wordAfter(text, middle.boundary) : undefined;
}
