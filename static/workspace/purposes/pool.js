// What is still to be decided in a pool of several people's annotations.

/** @import { Annotation, Worksheet } from "../types.js" */
import { allOf, isRelation, isSpan, keyOfOne, spansJoinedBy, twinOf } from "../text/annotations.js";
import { takesConcept } from "../text/like-mentions.js";
import { clash, survey, withBothEnds } from "./survey.js";

/** What the server says of it: who marked it, and which values they dispute. @param {Annotation} one @param {Worksheet} worksheet */
export const entryOf = (one, worksheet) => survey(worksheet).entries.get(keyOfOne(one));

/** @param {Annotation} one @param {Worksheet} worksheet */
const allRivalsOf = (one, worksheet) => survey(worksheet).rivals.get(one) ?? [];

/** @param {Annotation} one @param {Worksheet} worksheet */
const isKept = (one, { state, editor }) => state === "finished" || editor.kept.includes(keyOfOne(one));

/** What keeping it drops. @param {Annotation} one @param {Worksheet} worksheet */
export const rivalsOf = (one, worksheet) =>
  allRivalsOf(one, worksheet).filter((other) => clash(worksheet.editor, one, other) || !isKept(other, worksheet));

/** The attributes that people gave different values, and that have none yet. @param {Annotation} one @param {Worksheet} worksheet */
export const unsetAttributes = (one, worksheet) =>
  Object.keys(entryOf(one, worksheet)?.disputed ?? {}).filter((name) => isSpan(one) && !one.attributes?.[name]);

/** The ids that people gave it, if they differ, or if someone gave none. @param {Annotation} one @param {Worksheet} worksheet */
export const idsGiven = (one, worksheet) => entryOf(one, worksheet)?.concepts?.filter(Boolean) ?? [];

/** Whether the pool has left its concept open. @param {Annotation} one @param {Worksheet} worksheet */
export const lacksConcept = (one, worksheet) => isSpan(one) && !one.concept && idsGiven(one, worksheet).length > 1;

/** Whether one of several ids must be chosen. Keeping the span does not answer that. @param {Annotation} one @param {Worksheet} worksheet */
export const awaitsId = (one, worksheet) => lacksConcept(one, worksheet) && takesConcept(worksheet.editor.labels, one);

/** Whether it has the one id that was given, which someone else left out. @param {Annotation} one @param {Worksheet} worksheet */
export const hasLoneId = (one, worksheet) => idsGiven(one, worksheet).length === 1 && !isKept(one, worksheet);

/** Whether the document cannot be finished before someone decides on it. @param {Annotation} one @param {Worksheet} worksheet */
export function needsChoice(one, worksheet) {
  const rivals = allRivalsOf(one, worksheet);
  if (rivals.some((other) => clash(worksheet.editor, one, other)) || awaitsId(one, worksheet)) return true;
  const isOpen = rivals.length + unsetAttributes(one, worksheet).length > 0 || lacksConcept(one, worksheet);
  return (isOpen && !isKept(one, worksheet)) || hasLoneId(one, worksheet);
}

/** With names shown: whether people differ on it, and it has not been looked at. @param {Annotation} one @param {Worksheet} worksheet */
export function isDisagreement(one, worksheet) {
  const marks = entryOf(one, worksheet)?.marks;
  if (awaitsId(one, worksheet) || hasLoneId(one, worksheet)) return true;
  if (!marks || isKept(one, worksheet)) return false;
  // Someone who lacked an end has differed on that span, and not on the link.
  if (isRelation(one) && marks.length > 1)
    return withBothEnds(one, worksheet).some((name) => !marks.some(({ by }) => by === name));
  const details = new Set(marks.map(({ attributes = {} }) => JSON.stringify(Object.entries(attributes).sort())));
  const concepts = new Set(marks.flatMap(({ concept }) => concept || []));
  return (
    marks.length < worksheet.extra.people.length ||
    details.size > 1 ||
    (concepts.size > 1 && !takesConcept(worksheet.editor.labels, one))
  );
}

/** All but the links on a span that still has a rival: these may yet move, or become one. @param {Worksheet} worksheet */
export function ripe(worksheet) {
  const { editor } = worksheet;
  const waits = (/** @type {Annotation} */ one) =>
    isRelation(one) && spansJoinedBy(one).some((end) => rivalsOf(twinOf(editor, end) ?? end, worksheet).length);
  return allOf(editor).filter((one) => !waits(one));
}

/** Of disputed rivals only the most voted counts, so that one key settles them. @param {Worksheet} worksheet */
export function undecided(worksheet) {
  const all = ripe(worksheet);
  const disagreements = new Set(worksheet.extra.people ? all.filter((one) => isDisagreement(one, worksheet)) : []);
  const votes = (/** @type {Annotation} */ one) => entryOf(one, worksheet)?.marks?.length ?? 0;
  const leading = [...disagreements].filter(
    (one) => !rivalsOf(one, worksheet).some((other) => disagreements.has(other) && votes(other) > votes(one)),
  );
  return leading.length ? leading : all.filter((one) => needsChoice(one, worksheet));
}
