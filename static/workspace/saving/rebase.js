// Unsent changes, played again on the worksheet as the server has it now.

/** @import { Annotations, Category, Change, Edit, Kind, Labels, SentWorksheet, Span } from "../types.js" */
import { editToday, TODAY } from "../text/aliases.js";
import { annotationsOf, KINDS, twinOf } from "../text/annotations.js";
import { derivedAfresh } from "../text/derived-edits.js";
import { applyEdits, isOffer, isOfSpan, kindOf, ownEdits } from "../text/edits.js";
import { exclude } from "../text/scheme.js";
import { conflict } from "../text/spans.js";
import { STATE_AFTER } from "./states.js";

/** Tells whether an edit removes what has got another label elsewhere, unseen by this page. @param {Labels} labels @param {Annotations} saved @param {Annotations} seen */
function relabelledElsewhere(labels, saved, seen) {
  const unseen = (/** @type {Kind} */ kind) => {
    const { layer, key } = KINDS[kind];
    const known = new Set(seen[layer].map((one) => key(TODAY[kind](labels, one))));
    return saved[layer].filter((one) => !known.has(key(one)));
  };
  const news = { span: unseen("span"), relation: unseen("relation"), category: unseen("category") };
  return (/** @type {Edit} */ edit) =>
    !edit.after && news[kindOf(edit)].some((one) => KINDS[kindOf(edit)].samePlace(one, edit.before));
}

/** Whether the annotations are already as the edit would leave them. @param {Annotations} annotations @param {Edit} edit */
function achieved(annotations, edit) {
  const [{ before, after }, kind] = [edit, kindOf(edit)];
  const { key, same } = KINDS[kind];
  const stillThere = before && (!after || key(after) !== key(before)) && twinOf(annotations, before, kind);
  const placed = after && twinOf(annotations, after, kind);
  // Confirming a concept changes nothing but the doubt.
  const [doubted, toBe] = [placed, after].map((one) => !!one && "doubt" in one);
  return !stillThere && (!after || (placed && same(placed, after) && doubted === toBe));
}

/**
 * A gesture without the edits that were made elsewhere too.
 * @param {Labels} labels @param {Annotations} annotations @param {Edit[]} edits @param {(edit: Edit) => boolean} wasRelabelled
 */
function leftToDo(labels, annotations, edits, wasRelabelled) {
  // What an earlier edit of the gesture takes away does not achieve a later one.
  const taken = new Set();
  return edits.filter((original) => {
    const edit = editToday(labels, original);
    const [from, to] = [edit.before, edit.after].map((one) => one && KINDS[kindOf(edit)].key(one));
    const left = taken.has(to) || wasRelabelled(edit) || !achieved(annotations, edit);
    if (left && from) taken.add(from);
    return left;
  });
}

/**
 * The annotations after one gesture, or null if it no longer fits. Those that were shown together may stand together.
 * @param {Labels} labels @param {Annotations} shown @param {Annotations} annotations @param {Edit[]} edits
 */
function fitted(labels, shown, annotations, edits) {
  const result = applyEdits(annotations, edits);
  const clashes = (/** @type {Span} */ placed) =>
    result?.spans.some(
      (span) => span !== placed && conflict(labels, span, placed) && !(twinOf(shown, span) && twinOf(shown, placed)),
    );
  const excluded = (/** @type {Category} */ placed) =>
    result?.categories.some(
      (other) => exclude(labels, placed, other) && ![placed, other].every((one) => twinOf(shown, one, "category")),
    );
  const isRuledOut = (/** @type {Edit} */ edit) =>
    edit.after &&
    !twinOf(annotations, edit.after, edit.of) &&
    (isOfSpan(edit) ? clashes(edit.after) : edit.of === "category" && excluded(edit.after));
  return edits.some(isRuledOut) ? null : result;
}

/**
 * A gesture that no longer fits is a conflict. Its change stays, without the edits, for the time that it carries.
 * Edits are tried with today's labels and sent with their own, so that they follow if a merge is undone.
 * @param {Labels} labels @param {SentWorksheet} sent @param {Change[]} pending @param {Annotations} [seen] on the page
 */
export function rebase(labels, sent, pending, seen) {
  const today = (/** @type {Edit} */ edit) => editToday(labels, edit);
  let { revision, state } = sent;
  let annotations = annotationsOf(sent);
  const shown = sent.shown ? annotationsOf(sent.shown) : annotations;
  const wasRelabelled = pending.length && seen ? relabelledElsewhere(labels, annotations, seen) : () => false;
  /** @type {Edit[]} */
  const conflicts = [];
  const changes = pending.map((original) => {
    /** @type {Change} */
    const change = { ...original, revision };
    state = STATE_AFTER[change.kind] ?? state;
    if (change.kind !== "edit") return change;
    // An offer is not for a document that was finished without it, in another tab.
    const wanted = state === "finished" && isOffer(change.edits) ? [] : change.edits;
    const edits = derivedAfresh(labels, annotations, leftToDo(labels, annotations, wanted, wasRelabelled));
    const [result, own] = [fitted(labels, shown, annotations, edits.map(today)), ownEdits(edits)];
    if (!result) conflicts.push(...own.filter((edit) => edit.after || own.every(({ after }) => !after)));
    if (!result || !edits.length) return /** @type {Change} */ ({ ...change, kind: "time", edits: [] });
    annotations = result;
    revision += 1;
    return { ...change, edits };
  });
  return { annotations, shown, revision, state, changes, conflicts };
}
