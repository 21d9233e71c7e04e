// What every command that changes something goes through: one undoable step.

/** @import { Annotation, Edit, Editor, Selection, Span, SpanEdit } from "../types.js" */
import { keyOfOne } from "../text/annotations.js";
import { withDerived } from "../text/derived-edits.js";
import { applyEdits, isOfSpan } from "../text/edits.js";
import { keyOf, same } from "../text/spans.js";
import { falloutOf, together } from "./fallout.js";

/** @typedef {{editor: Editor, edits?: Edit[], gesture?: string}} Result */

/** The editor in which it is no longer a mere suggestion. @param {Editor} editor @param {Annotation} one @returns {Editor} */
export const touching = (editor, one) => ({ ...editor, kept: [...editor.kept, keyOfOne(one)] });

/** A result that only moves the selection. @param {Editor} editor @param {Selection} selection @returns {Result} */
export const selecting = (editor, selection) => ({
  editor: { ...editor, selection, recent: (!selection.of && selection.key) || editor.recent },
});

/** What can be repeated after these edits, and what the person must be told of them. @param {Editor} editor @param {Edit[]} edits */
function aftermath(editor, edits) {
  const main = edits.findLast(isOfSpan);
  if (!main) return { last: null, fallout: null };
  // Several changes to one span repeat as one: from what it was at first to what it is now.
  const continued = main.before && main.after && editor.last?.after && same(editor.last.after, main.before);
  const last = continued && editor.last ? { before: editor.last.before, after: main.after } : main;
  const fallout = falloutOf(editor, edits);
  // And what the first of them did is still told after the second, which may follow at once.
  return { last, fallout: continued && editor.fallout ? together(editor.fallout, fallout, main.after) : fallout };
}

/** One undoable step, in which relations follow their spans. @param {Editor} editor @param {string} gesture @param {Edit[]} own @param {Selection} selection @returns {Result} */
export function step(editor, gesture, own, selection) {
  const edits = withDerived(editor.labels, editor, [...(editor.alongside?.(own) ?? []), ...own]);
  const annotations = edits.length > 0 && applyEdits(editor, edits);
  if (!annotations) return selecting(editor, selection);
  // A link that the person had kept stays theirs when it follows its ends.
  const followed = edits.flatMap(({ derived, before, after }) =>
    derived && before && after && editor.kept.includes(keyOfOne(before)) ? keyOfOne(after) : [],
  );
  const history = {
    kept: [...editor.kept, ...followed],
    done: [...editor.done, edits],
    undone: [],
    ...aftermath(editor, edits),
  };
  return { ...selecting({ ...editor, ...annotations, ...history }, selection), edits, gesture };
}

/**
 * Changes details of spans as a part of the steps that made them, so that one undo still takes each back.
 * @param {Editor} editor @param {SpanEdit[]} edits @returns {Editor | undefined}
 */
export function amend(editor, edits) {
  const annotations = edits.length > 0 && applyEdits(editor, edits);
  if (!annotations) return undefined;
  const filled = new Map(edits.map(({ after }) => [keyOf(/** @type {Span} */ (after)), after]));
  const left = new Map(filled);
  /** The latest edit that led to each span now leads to the span with its details. @param {Edit} edit */
  const amended = (edit) => {
    const at = isOfSpan(edit) && edit.after ? keyOf(edit.after) : "";
    const after = left.get(at);
    return /** @type {Edit} */ (left.delete(at) ? { ...edit, after } : edit);
  };
  const done = editor.done
    .toReversed()
    .map((gesture) => gesture.map(amended))
    .reverse();
  const last = editor.last?.after
    ? { ...editor.last, after: filled.get(keyOf(editor.last.after)) ?? editor.last.after }
    : editor.last;
  return { ...editor, ...annotations, done, last };
}
