// What is selected, and how the keys move it. A selection is an annotation, some words, or just a place between them.

/** @import { Piece } from "../text/offsets.js" */
/** @import { Annotation, Editor, Move, Selection, Span, Worksheet } from "../types.js" */
import { isRelation, isSpan, keyOfOne, kindOfOne, KINDS, spansJoinedBy } from "../text/annotations.js";
import { keyOf, piecesOf, quoteOf } from "../text/spans.js";
import { snapped, stepped, wordAfter, wordBefore } from "../text/words.js";

/** A place between words, with nothing selected. @param {number} offset @returns {Selection} */
export const caret = (offset) => ({ start: offset, end: offset });

/** The selection of these words. @param {Piece} piece @returns {Selection} */
export const onWords = ([start, end], backward = false) => ({ start, end, backward });

/** The selection of this span. @param {Span} span @returns {Selection} */
export const onSpan = (span) => ({ start: span.start, end: span.end, key: keyOf(span) });

/** The span that has just these offsets, or else the words there. @param {Editor} editor @param {Piece} piece @returns {Selection} */
export function onPlace({ text, spans }, piece) {
  const [start, end] = piece.map((offset) => Math.min(offset, text.length));
  const span = spans.find((one) => one.start === start && one.end === end);
  return span ? onSpan(span) : onWords([start, end]);
}

/** A link stands at its later end. One between concepts stands after the text, as a category does. @param {Annotation} one */
function placeOf(one) {
  if (isSpan(one)) return one.start;
  const ends = isRelation(one) ? spansJoinedBy(one) : [];
  return ends.length ? Math.max(...ends.map(({ start }) => start)) : Number.MAX_SAFE_INTEGER;
}

/** The selection of a span, a link or a category. @param {Annotation} one @returns {Selection} */
export const onAnnotation = (one) =>
  isSpan(one) ? onSpan(one) : { ...caret(placeOf(one)), key: keyOfOne(one), of: kindOfOne(one) };

/** Where the selection was, with nothing selected. @param {Selection} selection @returns {Selection} */
export const vacated = ({ start, of }) => ({ ...caret(start), ...(of && { of }) });

/** @param {Span[]} spans @param {string | undefined} key */
export function spanWithKey(spans, key) {
  const start = parseInt(key ?? ""); // a key begins with it, which spares making the key of every span
  return key ? spans.find((span) => span.start === start && keyOf(span) === key) : undefined;
}

/** @param {Editor} editor */
export const selectedSpan = ({ spans, selection }) => spanWithKey(spans, selection.key);

/** The selected span, link or category. @param {Editor} editor @returns {Annotation | undefined} */
export function selectedAnnotation(editor) {
  const { of, key } = editor.selection;
  return of ? editor[KINDS[of].layer].find((one) => keyOfOne(one) === key) : selectedSpan(editor);
}

/** @param {Editor} editor */
export function selectedLink(editor) {
  const one = selectedAnnotation(editor);
  return one && isRelation(one) ? one : undefined;
}

/** The selected text, or "". @param {Worksheet | undefined} worksheet */
export function selectedQuote(worksheet) {
  if (!worksheet) return "";
  const { text, selection } = worksheet.editor;
  const span = selectedSpan(worksheet.editor);
  return span ? quoteOf(text, span) : text.slice(selection.start, selection.end);
}

/** What is selected, if it is words and not a span. @param {Editor} editor @returns {Piece | undefined} */
export const selectedWords = ({ selection: { start, end, key } }) => (!key && start < end ? [start, end] : undefined);

/** The selected span, or all that the selected words touch. @param {Editor} editor */
export function touchedSpans(editor) {
  const [from, to] = selectedWords(editor) ?? [0, 0];
  const selected = selectedSpan(editor);
  return editor.spans.filter(
    (span) => span === selected || piecesOf(span).some(([start, end]) => start < to && from < end),
  );
}

/** @typedef {Pick<Selection, "start" | "of">} Place */

/** At one place the spans come first, then the links, then the categories. @param {Place} one @param {Place} other */
function tabOrder(one, other) {
  const rank = (/** @type {Place} */ { of }) => Object.keys(KINDS).indexOf(of ?? "span");
  return one.start - other.start || rank(one) - rank(other);
}

/** @template {Annotation} A @param {A[]} all */
export const inTabOrder = (all) =>
  all
    .map((one) => ({ one, place: onAnnotation(one) }))
    .sort((a, b) => tabOrder(a.place, b.place))
    .map(({ one }) => one);

/** The next or previous of `stops`, going round at the ends. @param {Editor} editor @param {number} by @param {Annotation[]} stops */
export function nextStop({ selection }, by, stops) {
  const places = stops.map(onAnnotation).sort(tabOrder);
  const current = places.findIndex(({ key }) => key === selection.key);
  const earlier = places.filter((place) => tabOrder(place, selection) < 0).length;
  const index = current >= 0 ? current + by : by > 0 ? earlier : earlier - 1;
  return places.length ? places[(index + places.length) % places.length] : selection;
}

/** The next or previous word. Left from the very start reaches the last word. @param {Editor} editor @param {number} by */
export function nextWord({ text, selection }, by) {
  const word = by > 0 ? wordAfter(text, selection.end) : wordBefore(text, selection.end ? selection.start : Infinity);
  // At either end of the text there is no further word, so the nearest one is taken.
  const reached = word ?? (by > 0 ? wordBefore(text, text.length) : wordAfter(text, 0));
  return reached ? onWords(reached) : selection;
}

/** The first word after the next or previous punctuation mark. @param {Editor} editor @param {number} by */
export function nextClause({ text, selection }, by) {
  const marks = [0, ...text.find(/[.,;:!?]\s|[\n(]/gu).map(([, end]) => end)];
  const openers = marks.flatMap((offset) => [wordAfter(text, offset)].filter((word) => word !== undefined));
  const word =
    by > 0
      ? openers.find(([start]) => start > selection.start)
      : openers.findLast(([start]) => start < selection.start);
  const reached = word ?? (by > 0 ? wordBefore(text, text.length) : wordAfter(text, 0));
  return reached ? onWords(reached) : selection;
}

/** The selected words, grown or shrunk at the end that moved last unless one is named. @param {Editor} editor @param {Move} move */
export function extended(editor, { by, exact, edge }) {
  const { text, selection } = editor;
  const words = selectedWords(editor);
  if (!words) {
    const first = nextWord(editor, by);
    const character = exact && text.characterAt(by > 0 ? first.start : first.end - 1);
    return onWords(character || [first.start, first.end], by < 0);
  }
  const moving = edge ?? (selection.backward ? "start" : "end");
  const moved = stepped(text, words, { edge: moving, by, exact });
  if (moved) return onWords(moved, moving === "start");
  // Shrunk to one word, the selection turns round and grows the other way.
  const outward = by > 0 ? "end" : "start";
  const turned = edge ? undefined : stepped(text, words, { edge: outward, by, exact });
  return turned ? onWords(turned, by < 0) : selection;
}

/** The first or last word, or everything from the selection to it. @param {Editor} editor @param {number} by @param {boolean} [extend] */
export function toLimit({ text, selection }, by, extend) {
  const word = by > 0 ? wordBefore(text, text.length) : wordAfter(text, 0);
  if (!word) return selection;
  return onWords(extend ? snapped(text, by > 0 ? [selection.start, word[1]] : [0, selection.end]) : word, by < 0);
}
