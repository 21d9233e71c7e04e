// One document's editor. Every command is a pure function from an editor to the next, and says which edits it made.

/** @import { Passage, Piece } from "../text/offsets.js" */
/** @import { Annotations, Edit, Editor, Labels, Move, Selection, Span, SpanEdit } from "../types.js" */
import { editToday } from "../text/aliases.js";
import { twinOf } from "../text/annotations.js";
import { derivedAfresh, withDerived } from "../text/derived-edits.js";
import { applyEdits, inverse, isOfSpan } from "../text/edits.js";
import { conflict, keyOf, piecesOf, placing, same, samePlace, spanOver } from "../text/spans.js";
import { snapped, stepped } from "../text/words.js";
import { changedSpan, falloutOf } from "./carrying.js";
import { repetition } from "./repeat.js";
import * as select from "./selection.js";

/** @typedef {{editor: Editor, edits?: Edit[], gesture?: string}} Result */

/** An editor with nothing selected and nothing to undo. @param {Passage} text @param {Labels} labels @param {Annotations} annotations @param {Annotations} suggestions @returns {Editor} */
export function openEditor(text, labels, annotations, suggestions) {
  const history = { done: [], undone: [], kept: [], last: null, fallout: null };
  return { text, labels, suggestions, ...annotations, selection: select.caret(0), ...history };
}

/** The editor on annotations that changed elsewhere. @param {Editor} editor @param {Annotations} annotations @returns {Editor} */
export function withAnnotations(editor, { spans, relations, categories }) {
  const { key, start, end } = editor.selection;
  const span = select.spanWithKey(spans, key) ?? spans.find((other) => other.start === start && other.end === end);
  const selection = !key ? editor.selection : span ? select.onSpan(span) : select.caret(start);
  return { ...editor, spans, relations, categories, selection };
}

/** @param {Editor} editor @param {Selection} selection @returns {Result} */
const selecting = (editor, selection) => ({ editor: { ...editor, selection, recent: selection.key ?? editor.recent } });

/** What can be repeated after these edits, and what the person must be told of them. @param {Editor} editor @param {SpanEdit[]} edits */
function aftermath(editor, edits) {
  const main = edits.at(-1);
  if (!main) return { last: null, fallout: null };
  // Several changes to one span repeat as one: from what it was at first to what it is now.
  const continued = main.before && main.after && editor.last?.after && same(editor.last.after, main.before);
  const last = continued && editor.last ? { before: editor.last.before, after: main.after } : main;
  const fallout = falloutOf(editor, edits);
  // And what the first of them did is still told after the second, which may follow at once.
  if (continued && editor.fallout) {
    fallout.steps += editor.fallout.steps;
    fallout.replaced = [...editor.fallout.replaced, ...fallout.replaced];
    const unfilled = editor.fallout.cleared.filter(([name]) => !main.after?.attributes?.[name]);
    fallout.cleared = [...unfilled, ...fallout.cleared];
  }
  return { last, fallout };
}

/** One undoable step, in which relations follow their spans. @param {Editor} editor @param {string} gesture @param {Edit[]} own @param {Selection} selection @returns {Result} */
function step(editor, gesture, own, selection) {
  const edits = withDerived(editor.labels, editor, own);
  const annotations = edits.length > 0 && applyEdits(editor, edits);
  if (!annotations) return selecting(editor, selection);
  const history = { done: [...editor.done, edits], undone: [], ...aftermath(editor, own.filter(isOfSpan)) };
  return { ...selecting({ ...editor, ...annotations, ...history }, selection), edits, gesture };
}

/** @param {Editor} editor @param {string} gesture @param {Span | null} before @param {Span} after */
function place(editor, gesture, before, after) {
  const edits = placing(editor.labels, editor.spans, before, after);
  return step({ ...editor, kept: [...editor.kept, keyOf(after)] }, gesture, edits, select.onSpan(after));
}

/** @param {Editor} editor @param {string} gesture @param {(span: Span) => Span | undefined} change @returns {Result} */
function changeSelected(editor, gesture, change) {
  const span = select.selectedSpan(editor);
  const after = span && change(span);
  return span && after ? place(editor, gesture, span, after) : { editor };
}

/** @param {Editor} editor @param {"undo" | "redo"} gesture @returns {Result} */
function travel(editor, gesture) {
  const [from, to] = /** @type {("done" | "undone")[]} */ (
    gesture === "undo" ? ["done", "undone"] : ["undone", "done"]
  );
  const original = editor[from].at(-1);
  if (!original) return { editor };
  const reversed = derivedAfresh(editor.labels, editor, inverse(original));
  const edits = reversed.map((edit) => editToday(editor.labels, edit));
  const annotations = applyEdits(editor, edits);
  const shorter = { ...editor, [from]: editor[from].slice(0, -1), last: null, fallout: null };
  if (!annotations) return { editor: shorter }; // another tab has changed them since
  const main = edits.filter(isOfSpan).at(gesture === "undo" ? 0 : -1);
  const selection = !main
    ? editor.selection
    : main.after
      ? select.onSpan(main.after)
      : select.caret(main.before?.start ?? 0);
  return { ...selecting({ ...shorter, ...annotations, [to]: [...editor[to], reversed] }, selection), edits, gesture };
}

/** As much of the edit of a relation or category as is not so already. @param {Editor} editor @param {Edit} edit */
function whatIsLeftOf(editor, edit) {
  const [held, twin] = [edit.before, edit.after].map((one) => one && twinOf(editor, one, edit.of));
  const left = /** @type {Edit} */ ({ ...edit, before: held ?? null, after: twin ? null : edit.after });
  return left.before || left.after ? [left] : [];
}

/** All that a person can do to a document. `Session.run` calls them by name. @satisfies {Record<string, (editor: Editor, argument: any) => Result>} */
export const commands = {
  select: selecting,

  /** @param {Editor} editor @param {{by: number, stops?: Span[]}} move */
  nextSpan: (editor, { by, stops = editor.spans }) => selecting(editor, select.nextSpan(editor, by, stops)),

  /** @param {Editor} editor @param {number} by */
  nextWord: (editor, by) => selecting(editor, select.nextWord(editor, by)),

  /** @param {Editor} editor @param {number} by */
  nextClause: (editor, by) => selecting(editor, select.nextClause(editor, by)),

  /** @param {Editor} editor @param {{by: number, extend?: boolean}} move */
  toLimit: (editor, { by, extend }) => selecting(editor, select.toLimit(editor, by, extend)),

  /** @param {Editor} editor */
  selectAll: (editor) => selecting(editor, select.onWords(snapped(editor.text, [0, editor.text.length]))),

  /** From a span to its words, so that they can take a second label. @param {Editor} editor */
  selectWords: (editor) => selecting(editor, select.onWords([editor.selection.start, editor.selection.end])),

  /** Moves an end of the selected span, or of the selected words. @param {Editor} editor @param {Move} move */
  extend(editor, move) {
    if (!editor.selection.key) return selecting(editor, select.extended(editor, move));
    const edge = move.edge ?? "end";
    return changeSelected(editor, "resize", (span) => {
      const index = edge === "start" ? 0 : piecesOf(span).length - 1;
      const piece = stepped(editor.text, piecesOf(span)[index], { ...move, edge });
      return piece && changedSpan(editor, span, piecesOf(span).with(index, piece));
    });
  },

  /** @param {Editor} editor @param {Piece[]} pieces */
  reshape: (editor, pieces) => changeSelected(editor, "resize", (span) => changedSpan(editor, span, pieces)),

  /** Adds a span on the selected words, or re-labels the selected span. @param {Editor} editor @param {string} label */
  label(editor, label) {
    const words = select.selectedWords(editor);
    if (!words) return changeSelected(editor, "relabel", (span) => changedSpan(editor, span, piecesOf(span), label));
    const span = spanOver([words], { label });
    const existing =
      select.spanWithKey(editor.spans, keyOf(span)) ??
      editor.spans.find((other) => samePlace(other, span) && conflict(editor.labels, other, span));
    return place(editor, "add", existing ?? null, existing ? changedSpan(editor, existing, [words], label) : span);
  },

  /** Accepts the selected span, and drops those that it rules out. @param {Editor} editor @param {Span[]} [rivals] besides the scheme's @returns {Result} */
  keep(editor, rivals = []) {
    const span = select.selectedSpan(editor);
    if (!span) return { editor };
    const beaten = (/** @type {Span} */ other) =>
      conflict(editor.labels, span, other) || rivals.some((rival) => keyOf(rival) === keyOf(other));
    const edits = editor.spans
      .filter((other) => other !== span && beaten(other))
      .map((before) => ({ before, after: null }));
    const result = step({ ...editor, kept: [...editor.kept, keyOf(span)] }, "keep", edits, editor.selection);
    return edits.length ? { ...result, editor: { ...result.editor, last: null } } : result;
  },

  /** @param {Editor} editor */
  remove(editor) {
    const edits = select.touchedSpans(editor).map((before) => ({ before, after: null }));
    return edits.length ? step(editor, "remove", edits, select.caret(editor.selection.start)) : { editor };
  },

  /** Adds the selected words to the span that was selected last. @param {Editor} editor @returns {Result} */
  addFragment(editor) {
    const [words, span] = [select.selectedWords(editor), select.spanWithKey(editor.spans, editor.recent)];
    return words && span
      ? place(editor, "fragment", span, changedSpan(editor, span, [...piecesOf(span), words]))
      : { editor };
  },

  /** @param {Editor} editor @param {number} index */
  dropFragment: (editor, index) =>
    changeSelected(editor, "fragment", (span) =>
      piecesOf(span).length > 1 ? changedSpan(editor, span, piecesOf(span).toSpliced(index, 1)) : undefined,
    ),

  /**
   * An empty value clears the attribute. With words selected, it is set on all the spans of that label among them.
   * @param {Editor} editor @param {{name: string, value: string, label?: string}} attribute
   */
  setAttribute(editor, { name, value, label }) {
    const changed = (/** @type {Span} */ span) => {
      const filled = Object.entries({ ...span.attributes, [name]: value }).filter(([, held]) => held);
      return spanOver(piecesOf(span), { ...span, attributes: Object.fromEntries(filled) });
    };
    if (editor.selection.key) return changeSelected(editor, "attribute", changed);
    const spans = select
      .touchedSpans(editor)
      .filter((span) => span.label === label && (span.attributes?.[name] ?? "") !== value);
    const edits = spans.map((before) => ({ before, after: changed(before) }));
    return step({ ...editor, kept: [...editor.kept, ...spans.map(keyOf)] }, "attribute", edits, editor.selection);
  },

  /** @param {Editor} editor @param {string} concept */
  setConcept: (editor, concept) =>
    changeSelected(editor, "concept", (span) => spanOver(piecesOf(span), { ...span, concept })),

  /** Makes an edit that met a conflict after all, over whatever stands there now. @param {Editor} editor @param {Edit} edit */
  insist(editor, edit) {
    if (!isOfSpan(edit))
      return step(editor, "insist", whatIsLeftOf(editor, editToday(editor.labels, edit)), editor.selection);
    const { before, after } = editToday(editor.labels, edit);
    const there = editor.spans.filter((span) => before && samePlace(span, before));
    const old = there.find((span) => span.label === before?.label) ?? (there.length === 1 ? there[0] : null);
    if (after) return place(editor, "insist", old, after);
    return old ? step(editor, "insist", [{ before: old, after: null }], select.caret(old.start)) : { editor };
  },

  /** @param {Editor} editor */
  repeat(editor) {
    const result = step(editor, "repeat", repetition(editor).edits, editor.selection);
    return { ...result, editor: withAnnotations({ ...result.editor, last: null }, result.editor) };
  },

  /** @param {Editor} editor @returns {Result} */
  dismissFallout: (editor) => ({ editor: { ...editor, fallout: null } }),

  /** @param {Editor} editor */
  undo: (editor) => travel(editor, "undo"),

  /** @param {Editor} editor */
  redo: (editor) => travel(editor, "redo"),
};
