// What is still to be decided in a pool of several people's spans.

/** @import { Span, Worksheet } from "../types.js" */
import { conflict, keyOf, overlaps, samePlace } from "../text/spans.js";

/**
 * @typedef {{by: string, attributes: Record<string, string>, concept: string}} Mark one person's copy of a span
 * @typedef {{span: Span, disputed: Record<string, string[]>, marks?: Mark[]}} Entry a blind pool has no marks
 * @typedef {{entries: Map<string, Entry>, rivals: Map<Span, Span[]>}} Survey
 */

/** @type {WeakMap<Span[], Survey>} */
const surveys = new WeakMap();

/** Rivals cannot stand together, or look like two answers to one question and nobody is known to have given both. @param {Worksheet} worksheet */
function survey({ editor: { spans, labels }, extra }) {
  const known = surveys.get(spans);
  if (known) return known;
  /** @type {Survey} */
  const { entries, rivals } = {
    entries: new Map(extra.spans.map((/** @type {Entry} */ entry) => [keyOf(entry.span), entry])),
    rivals: new Map(spans.map((span) => [span, []])),
  };
  const makers = (/** @type {Span} */ span) => entries.get(keyOf(span))?.marks?.map(({ by }) => by) ?? [];
  const alternatives = (/** @type {Span} */ one, /** @type {Span} */ other) =>
    (one.label === other.label ||
      (samePlace(one, other) && [one, other].every(({ label }) => labels.get(label)?.overlap !== "any"))) &&
    !makers(one).some((name) => makers(other).includes(name));
  spans.forEach((one, index) => {
    for (let next = index + 1; spans[next]?.start < one.end; next += 1) {
      const other = spans[next];
      if (conflict(labels, one, other) || (overlaps(one, other) && alternatives(one, other))) {
        rivals.get(one)?.push(other);
        rivals.get(other)?.push(one);
      }
    }
  });
  surveys.set(spans, { entries, rivals });
  return { entries, rivals };
}

/** What the server says of the span: who marked it, and which attributes they dispute. @param {Span} span @param {Worksheet} worksheet */
export const entryOf = (span, worksheet) => survey(worksheet).entries.get(keyOf(span));

/** @param {Span} span @param {Worksheet} worksheet */
const isKept = (span, { state, editor }) => state === "finished" || editor.kept.includes(keyOf(span));

/** What keeping the span drops. @param {Span} span @param {Worksheet} worksheet */
export const rivalsOf = (span, worksheet) =>
  (survey(worksheet).rivals.get(span) ?? []).filter(
    (other) => conflict(worksheet.editor.labels, span, other) || !isKept(other, worksheet),
  );

/** The attributes that people gave different values, and that have none yet. @param {Span} span @param {Worksheet} worksheet */
export const unsetAttributes = (span, worksheet) =>
  Object.keys(entryOf(span, worksheet)?.disputed ?? {}).filter((name) => !span.attributes?.[name]);

/** Whether the document cannot be finished before someone decides on this span. @param {Span} span @param {Worksheet} worksheet */
export function needsChoice(span, worksheet) {
  const rivals = survey(worksheet).rivals.get(span) ?? [];
  if (rivals.some((other) => conflict(worksheet.editor.labels, span, other))) return true;
  return !isKept(span, worksheet) && rivals.length + unsetAttributes(span, worksheet).length > 0;
}

/** With names shown: whether people differ on this span, and it has not been looked at. @param {Span} span @param {Worksheet} worksheet */
export function isDisagreement(span, worksheet) {
  const marks = entryOf(span, worksheet)?.marks;
  if (!marks || isKept(span, worksheet)) return false;
  const details = new Set(marks.map(({ attributes }) => JSON.stringify(Object.entries(attributes).sort())));
  const concepts = new Set(marks.flatMap(({ concept }) => concept || []));
  return marks.length < worksheet.extra.people.length || details.size > 1 || concepts.size > 1;
}

/** Of disputed rivals only the most voted counts, so that one key settles them. @param {Worksheet} worksheet */
export function undecided(worksheet) {
  const { spans } = worksheet.editor;
  const disagreements = new Set(spans.filter((span) => isDisagreement(span, worksheet)));
  const votes = (/** @type {Span} */ span) => entryOf(span, worksheet)?.marks?.length ?? 0;
  const leading = [...disagreements].filter(
    (span) => !rivalsOf(span, worksheet).some((other) => disagreements.has(other) && votes(other) > votes(span)),
  );
  return leading.length ? leading : spans.filter((span) => needsChoice(span, worksheet));
}
