// One document's editor. Every command is a pure function from an editor to the next, and says which edits it made.

/** @import { Passage, Piece } from "../text/offsets.js" */
/** @import { Annotation, Annotations, Edit, Editor, Labels, Move, Span } from "../types.js" */
/** @import { Result } from "./step.js" */
import { editSinceParting, editToday, TODAY } from "../text/aliases.js";
import { isSpan, keyOfOne, spansJoinedBy, twinOf } from "../text/annotations.js";
import { derivedAfresh } from "../text/derived-edits.js";
import { applyEdits, editOf, inverse, isOfSpan, ownEdits } from "../text/edits.js";
import { exclude } from "../text/scheme.js";
import { conflict, keyOf, piecesOf, placing, samePlace, spanOver } from "../text/spans.js";
import { snapped, stepped } from "../text/words.js";
import { changedSpan, linkedConcepts, newSpan } from "./carrying.js";
import { conceptCommands } from "./concept-ids.js";
import { categorise, insistOn, linkCommands } from "./links-and-categories.js";
import { offer } from "./offered.js";
import { repetition } from "./repeat.js";
import * as select from "./selection.js";
import { selecting, step, touching } from "./step.js";

/** An editor with nothing selected and nothing to undo. @param {Passage} text @param {Labels} labels @param {Annotations} annotations @param {Annotations} suggestions @returns {Editor} */
export function openEditor(text, labels, annotations, suggestions) {
  const history = { done: [], undone: [], kept: [], accepted: [], filled: [], last: null, fallout: null };
  return { text, labels, suggestions, ...annotations, selection: select.caret(0), ...history };
}

/** The editor on annotations that changed elsewhere. @param {Editor} editor @param {Annotations} annotations @returns {Editor} */
export function withAnnotations(editor, { spans, relations, categories }) {
  const { key, start, end, of } = editor.selection;
  const changed = { ...editor, spans, relations, categories };
  if (!key) return changed;
  const was = select.selectedAnnotation(editor);
  const now = of
    ? was && twinOf(changed, TODAY[of](editor.labels, was), of)
    : (select.spanWithKey(spans, key) ?? spans.find((other) => other.start === start && other.end === end));
  return { ...changed, selection: now ? select.onAnnotation(now) : select.vacated(editor.selection) };
}

/** A step that adds or changes a span, drops what the scheme forbids beside it, and selects it. @param {Editor} editor @param {string} gesture @param {Span | null} before @param {Span} after */
function place(editor, gesture, before, after) {
  const edits = placing(editor.labels, editor.spans, before, after);
  return step(touching(editor, after), gesture, edits, select.onSpan(after));
}

/** @param {Editor} editor @param {string} gesture @param {(span: Span) => Span | undefined} change @returns {Result} */
function changeSelected(editor, gesture, change) {
  const span = select.selectedSpan(editor);
  const after = span && change(span);
  return span && after ? place(editor, gesture, span, after) : { editor };
}

/** Earlier edits as they can be made now, if they can, and what they would leave. @param {Editor} editor @param {Edit[]} earlier */
function madeAgain(editor, earlier) {
  const own = derivedAfresh(editor.labels, editor, earlier);
  const today = own.map((edit) => editToday(editor.labels, edit));
  const annotations = applyEdits(editor, today);
  return annotations && { own, today, annotations };
}

/** Takes the latest step off one stack, reverses it, and puts it on the other. @param {Editor} editor @param {"undo" | "redo"} gesture @returns {Result} */
function travel(editor, gesture) {
  const [from, to] = /** @type {("done" | "undone")[]} */ (
    gesture === "undo" ? ["done", "undone"] : ["undone", "done"]
  );
  const original = editor[from].at(-1);
  if (!original) return { editor };
  const sinceParting = (/** @type {Edit} */ edit) => editSinceParting(editor.labels, editor, edit);
  const made = madeAgain(editor, inverse(original)) ?? madeAgain(editor, inverse(original).map(sinceParting));
  const shorter = { ...editor, [from]: editor[from].slice(0, -1), last: null, fallout: null };
  if (!made) return { editor: shorter }; // another tab has changed them since
  const { own, today, annotations } = made;
  // What comes back is saved with the label that it had, so that it follows if a merge is undone.
  const edits = today.map((edit, index) => /** @type {Edit} */ ({ ...edit, after: own[index].after }));
  // A link or a category takes the selection only from another of its kind, so that work on a span can go on.
  const main = ownEdits(today)
    .filter((edit) => isOfSpan(edit) || (edit.of === editor.selection.of && !edits.some(isOfSpan)))
    .at(gesture === "undo" ? 0 : -1);
  const selection = !main
    ? editor.selection
    : main.after
      ? select.onAnnotation(main.after)
      : select.vacated(main.before ? select.onAnnotation(main.before) : editor.selection);
  return { ...selecting({ ...shorter, ...annotations, [to]: [...editor[to], own] }, selection), edits, gesture };
}

/** The one linked span of its label that a new span would replace. Drawing it again is a resize, which keeps the links. @param {Editor} editor @param {Span} drawn */
function redrawnBy(editor, drawn) {
  const { labels, spans, relations } = editor;
  const linked = new Set(relations.flatMap(spansJoinedBy).map(keyOf));
  const found = spans.filter(
    (span) =>
      span.label === drawn.label &&
      conflict(labels, span, drawn) &&
      (linked.has(keyOf(span)) || linkedConcepts(editor, span).length),
  );
  return found.length === 1 ? found[0] : undefined;
}

/** What the scheme forbids beside it. @param {Editor} editor @param {Annotation} one @returns {Annotation[]} */
function ruledOutBy({ labels, spans, categories }, one) {
  if (isSpan(one)) return spans.filter((other) => other !== one && conflict(labels, one, other));
  return categories.filter((other) => exclude(labels, one, other));
}

/** All that a person can do to a document. `Session.run` calls them by name. @satisfies {Record<string, (editor: Editor, argument: any) => Result>} */
export const commands = {
  select: selecting,
  ...linkCommands,
  ...conceptCommands,
  categorise,
  offer,

  /** @param {Editor} editor @param {{by: number, stops?: Annotation[]}} move */
  nextSpan: (editor, { by, stops = editor.spans }) => selecting(editor, select.nextStop(editor, by, stops)),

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
    if (!select.selectedSpan(editor)) return selecting(editor, select.extended(editor, move));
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
    const span = newSpan(editor, [words], label);
    const existing =
      select.spanWithKey(editor.spans, keyOf(span)) ??
      editor.spans.find((other) => samePlace(other, span) && conflict(editor.labels, other, span)) ??
      redrawnBy(editor, span);
    return place(editor, "add", existing ?? null, existing ? changedSpan(editor, existing, [words], label) : span);
  },

  /** Accepts what is selected, and drops what it rules out. @param {Editor} editor @param {Annotation[]} [rivals] besides the scheme's @returns {Result} */
  keep(editor, rivals = []) {
    const one = select.selectedAnnotation(editor);
    if (!one) return { editor };
    const beaten = new Set([...ruledOutBy(editor, one), ...rivals].map(keyOfOne));
    // Links first, since they may stand on a span that goes too.
    const edits = (beaten.size ? [...editor.relations, ...editor.categories, ...editor.spans] : [])
      .filter((other) => other !== one && beaten.has(keyOfOne(other)))
      .map((before) => editOf(before, null));
    const accepting = { ...editor, accepted: [...editor.accepted, keyOfOne(one)] };
    const result = step(touching(accepting, one), "keep", edits, editor.selection);
    return edits.length ? { ...result, editor: { ...result.editor, last: null } } : result;
  },

  /** @param {Editor} editor */
  remove(editor) {
    const one = select.selectedAnnotation(editor);
    const edits = (one ? [one] : select.touchedSpans(editor)).map((before) => editOf(before, null));
    return edits.length ? step(editor, "remove", edits, select.vacated(editor.selection)) : { editor };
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

  /** Makes an edit that met a conflict after all, over whatever stands there now. @param {Editor} editor @param {Edit} edit */
  insist(editor, edit) {
    if (!isOfSpan(edit)) return insistOn(editor, editToday(editor.labels, edit));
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
