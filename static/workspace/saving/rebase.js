// Unsent changes, played again on the worksheet as the server has it now.

/** @import { Change, Edit, Labels, SentWorksheet, Span, State } from "../types.js" */
import { editToday, spanToday } from "../text/aliases.js";
import { applyEdits, conflict, keyOf, readingOrder, same, samePlace, twinIn } from "../text/spans.js";

/** The state in which a change of each kind leaves its worksheet. @type {Partial<Record<Change["kind"], State>>} */
export const STATE_AFTER = { submit: "finished", skip: "skipped", unfinish: "open" };

/** The server's spans that the page has not shown. @param {Labels} labels @param {Span[]} spans @param {Span[]} seen */
function newsAmong(labels, spans, seen) {
  const known = new Set(seen.map((span) => keyOf(spanToday(labels, span))));
  return spans.filter((span) => !known.has(keyOf(span)));
}

/** Whether the spans are already as the edit would leave them. @param {Span[]} spans @param {Span[]} unseen @param {Edit} edit */
function achieved(spans, unseen, { before, after }) {
  // A span that got another label elsewhere has not been removed.
  if (before && !after && unseen.some((span) => samePlace(span, before))) return false;
  const stillThere = before && (!after || keyOf(after) !== keyOf(before)) && twinIn(spans, before);
  const placed = after && twinIn(spans, after);
  return !stillThere && (!after || (placed && same(placed, after)));
}

/**
 * The spans after one gesture, or null if it no longer fits. Spans that were shown together may stand together.
 * @param {Labels} labels @param {Span[]} shown @param {Span[]} spans @param {Edit[]} edits
 */
function fitted(labels, shown, spans, edits) {
  const result = applyEdits(spans, edits);
  const clashes = (/** @type {Span} */ placed) =>
    result?.some(
      (span) => span !== placed && conflict(labels, span, placed) && !(twinIn(shown, span) && twinIn(shown, placed)),
    );
  return edits.some(({ after }) => after && !twinIn(spans, after) && clashes(after)) ? null : result;
}

/**
 * A gesture that no longer fits is a conflict. Its change stays, without the edits, for the time that it carries.
 * Edits are tried with today's labels and sent with their own, so that they follow if a merge is undone.
 * @param {Labels} labels @param {SentWorksheet} worksheet @param {Change[]} pending @param {Span[]} [seen] on the page
 */
export function rebase(labels, worksheet, pending, seen = worksheet.spans) {
  const today = (/** @type {Edit} */ edit) => editToday(labels, edit);
  const unseen = pending.length ? newsAmong(labels, worksheet.spans, seen) : [];
  let { revision, state } = worksheet;
  let spans = worksheet.spans.toSorted(readingOrder);
  const shown = worksheet.shown?.toSorted(readingOrder) ?? spans;
  /** @type {Edit[]} */
  const conflicts = [];
  const changes = pending.map((original) => {
    /** @type {Change} */
    const change = { ...original, revision };
    state = STATE_AFTER[change.kind] ?? state;
    if (change.kind !== "edit") return change;
    const edits = change.edits.filter((edit) => !achieved(spans, unseen, today(edit)));
    const result = fitted(labels, shown, spans, edits.map(today));
    if (!result) conflicts.push(...edits.filter((edit) => edit.after || edits.every(({ after }) => !after)));
    if (!result || !edits.length) return /** @type {Change} */ ({ ...change, kind: "time", edits: [] });
    spans = result;
    revision += 1;
    return { ...change, edits };
  });
  return { spans, revision, state, changes, conflicts };
}
