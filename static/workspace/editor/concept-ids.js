// The commands that give spans their concept ids. Where a label asks for ids, one choice settles the like mentions.

/** @import { Editor, Span, SpanEdit } from "../types.js" */
/** @import { Result } from "./step.js" */
import { isOfSpan } from "../text/edits.js";
import { likeMentions, takesConcept } from "../text/like-mentions.js";
import { keyOf, piecesOf, same, spanOver } from "../text/spans.js";
import { hasSuggestedConcept, isFilledIn } from "./carrying.js";
import { falloutOf } from "./fallout.js";
import { selectedSpan, spanWithKey } from "./selection.js";
import { amend, step } from "./step.js";

/** @typedef {{concept: string, offered?: string, alone?: boolean, pooled?: boolean}} Choice `offered` is the first candidate that was shown. In a pool, ids are people's work, and each span needs its own look */

/** The span with an id that is in no doubt. The log keeps what was offered where nothing had been suggested. @param {Editor} editor @param {Span} span @param {Choice} choice */
function withConcept(editor, span, { concept, offered }) {
  const suggested = spanWithKey(editor.suggestions.spans, keyOf(span))?.concept;
  return spanOver(piecesOf(span), {
    ...span,
    concept,
    doubt: false,
    offered: span.offered ?? (suggested ? undefined : offered),
  });
}

/** Whether a like mention follows a choice that is made at `chosen`: not if the person gave it another id. @param {Editor} editor @param {Span} span @param {Span} chosen */
const follows = (editor, span, chosen) =>
  !span.concept ||
  span.doubt ||
  span.concept === chosen.concept ||
  isFilledIn(editor, span) ||
  (hasSuggestedConcept(editor, span) && !editor.kept.includes(keyOf(span)));

/** Gives the selected span this id, or none if it is "". @param {Editor} editor @param {Choice} choice @returns {Result} */
function setConcept(editor, choice) {
  const span = selectedSpan(editor);
  if (!span) return { editor };
  const alike = !choice.alone && takesConcept(editor.labels, span) ? likeMentions(editor, span) : [];
  const settled = [
    ...alike.filter((one) => one !== span && (choice.pooled ? !one.concept : follows(editor, one, span))),
    span,
  ];
  const edits = settled
    .filter((one) => one.doubt || (one.concept ?? "") !== choice.concept)
    .map((before) => ({ before, after: withConcept(editor, before, choice) }));
  const keys = new Set((choice.pooled ? [span] : settled).map(keyOf));
  const touched = { ...editor, kept: [...editor.kept, ...keys], filled: editor.filled.filter((key) => !keys.has(key)) };
  const confirms = edits.every(({ before, after }) => same(before, after));
  const result = step(touched, confirms ? "confirm concept" : "concept", edits, editor.selection);
  if (!result.edits || !takesConcept(editor.labels, span)) return result;
  // What is left to repeat is the drawing or resizing of this span, if that came just before.
  const { last } = result.editor;
  const repeats = last?.after && (!last.before || keyOf(last.before) !== keyOf(last.after));
  const fallout = { ...falloutOf(editor, result.edits), settled: { span, choice, count: edits.length } };
  return { ...result, editor: { ...result.editor, last: repeats ? last : null, fallout } };
}

/**
 * Fills in a sure id for a span that was just drawn or changed, and for like mentions that have none. That is no step of
 * the person's: it becomes part of the steps that made those spans, so one undo still takes each back.
 * @param {Editor} editor @param {{key: string, concept: string}} found @returns {Result}
 */
function fillConcept(editor, { key, concept }) {
  const span = spanWithKey(editor.spans, key);
  if (!span || span.concept || editor.undone.length) return { editor };
  const made = new Set(
    editor.done
      .flat()
      .flatMap((edit) => (isOfSpan(edit) && edit.after) || [])
      .map(keyOf),
  );
  /** @type {SpanEdit[]} */
  const edits = likeMentions(editor, span)
    .filter((one) => !one.concept && made.has(keyOf(one)))
    .map((before) => ({ before, after: withConcept(editor, before, { concept, offered: concept }) }));
  const amended = amend(editor, edits);
  if (!amended) return { editor };
  const filled = [...editor.filled, ...edits.map(({ after }) => keyOf(/** @type {Span} */ (after)))];
  return { editor: { ...amended, filled }, edits, gesture: "fill concept" };
}

export const conceptCommands = { setConcept, fillConcept };
