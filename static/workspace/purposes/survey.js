// Who marked each annotation of a pool, and which others it competes with.

/** @import { Annotation, Category, Editor, Relation, Span, Worksheet } from "../types.js" */
import { relationToday } from "../text/aliases.js";
import { conceptsOf, endOn, isRelation, isSpan, keyOfOne, pairOf, spansJoinedBy, twinOf } from "../text/annotations.js";
import { exclude } from "../text/scheme.js";
import { conflict, overlaps, samePlace } from "../text/spans.js";

/**
 * @typedef {{by: string, attributes?: Record<string, string>, concept?: string}} Mark one person's copy
 * @typedef {object} Entry what the server says of an annotation. A blind pool has no marks
 * @property {Mark[]} [marks]
 * @property {Record<string, string[]>} [disputed] the values given for each attribute on which people differ
 * @property {string[]} [concepts] those given, if they differ and are to be chosen among; "" if someone gave none
 * @typedef {{entries: Map<string, Entry>, markers: Map<string, Set<string>>, rivals: Map<Annotation, Annotation[]>}} Survey
 */

/** Each annotation as someone made it, with its entry. @param {Worksheet} worksheet @returns {[Annotation, Entry][]} */
export const pooledIn = ({ extra: { spans, relations = [], categories = [] } }) =>
  [...spans, ...relations, ...categories].map((entry) => [entry.span ?? entry.relation ?? entry.category, entry]);

/** Which of these best takes the place of a span: one with its label, else one on its words. @param {Span} span @param {Span[]} others */
export function standIn(span, others) {
  const near = others.filter((other) => overlaps(span, other));
  return near.find(({ label }) => label === span.label) ?? near.find((other) => samePlace(span, other)) ?? near.at(0);
}

/** The span that is there now for one that someone marked. @param {Editor} editor @param {Span} span */
const today = (editor, span) => twinOf(editor, span) ?? standIn(span, editor.spans);

/** The link with each end where `moved` puts it. @param {Editor} editor @param {Relation} link @param {(span: Span) => Span | undefined} moved */
export function withEnds({ labels }, link, moved) {
  const spans = spansJoinedBy(link);
  const [head, tail] = spans.length ? spans.map((span) => endOn(moved(span) ?? span)) : [link.head, link.tail];
  return relationToday(labels, { label: link.label, head, tail });
}

/** Whether the scheme forbids the two together. @param {Editor} editor @param {Annotation} one @param {Annotation} other of its kind */
export const clash = ({ labels }, one, other) =>
  isSpan(one) ? conflict(labels, one, /** @type {Span} */ (other)) : !isRelation(one) && exclude(labels, one, other);

/** The pool's spans, and a disputed one again with each id that it was given. @param {Worksheet} worksheet @returns {Span[]} */
const asGiven = ({ shown, extra }) => [
  ...shown.spans,
  ...extra.spans.flatMap((/** @type {Entry & {span: Span}} */ { span, concepts = [] }) =>
    concepts.map((concept) => ({ ...span, concept })),
  ),
];

/** The link as it would be now, on the stand-ins of those spans and concepts that have gone. @param {Relation} link @param {Worksheet} worksheet */
export function linkToday(link, worksheet) {
  const { editor } = worksheet;
  if (twinOf(editor, link, "relation")) return link;
  const [head, tail] = [link.head, link.tail].map((end) => {
    const mentions = (/** @type {Span} */ span) => typeof end === "string" && conceptsOf(span).includes(end);
    const gone = editor.spans.some(mentions) ? undefined : asGiven(worksheet).find(mentions);
    return (gone && conceptsOf(today(editor, gone) ?? gone)[0]) || end;
  });
  return withEnds(editor, { ...link, head, tail }, (span) => today(editor, span));
}

/** The votes by key. Those for a link that has moved count for it where it is now. @param {Worksheet} worksheet */
function entriesOf(worksheet) {
  /** @type {Map<string, Entry>} */
  const entries = new Map();
  for (const [one, entry] of pooledIn(worksheet)) {
    const key = keyOfOne(isRelation(one) ? linkToday(one, worksheet) : one);
    const earlier = entries.get(key)?.marks;
    const more = earlier && entry.marks?.filter(({ by }) => !earlier.some((mark) => mark.by === by));
    entries.set(key, more ? { marks: [...earlier, ...more] } : entry);
  }
  return entries;
}

/** Who marked each span, or one that it stands in for, and each concept. @param {Worksheet} worksheet */
function markersOf({ editor, extra }) {
  /** @type {Survey["markers"]} */
  const markers = new Map();
  for (const { span, marks = [] } of editor.relations.length ? extra.spans : [])
    for (const { by, concept } of marks)
      for (const end of [endOn(today(editor, span) ?? span), ...conceptsOf({ ...span, concept })])
        markers.set(JSON.stringify(end), (markers.get(JSON.stringify(end)) ?? new Set()).add(by));
  return markers;
}

/** Each two that overlap, that join the same ends, or that are both categories. @param {Editor} editor @returns {Generator<Annotation[]>} */
function* neighbours({ spans, relations, categories }) {
  for (const [index, one] of spans.entries())
    for (let next = index + 1; spans[next]?.start < one.end; next += 1)
      if (overlaps(one, spans[next])) yield [one, spans[next]];
  /** @type {Map<string, (Relation | Category)[]>} */
  const met = new Map();
  for (const one of [...relations, ...categories]) {
    const place = isRelation(one) ? pairOf(one) : "";
    const others = met.get(place) ?? [];
    for (const other of others) yield [other, one];
    met.set(place, [...others, one]);
  }
}

/** Whether they look like alternatives, though the scheme allows both. @param {Editor} editor @param {Annotation} one @param {Annotation} other a neighbour */
function answerOneQuestion({ labels }, one, other) {
  if (!isSpan(one) || !isSpan(other)) return isRelation(one);
  const mayShareWords = [one, other].some(({ label }) => labels.get(label)?.overlap === "any");
  return one.label === other.label || (samePlace(one, other) && !mayShareWords);
}

/** @type {WeakMap<Span[], {basis: unknown[], found: Survey}>} */
const surveys = new WeakMap();

/** Rivals cannot stand together, or look like two answers to one question and nobody is known to have given both. @param {Worksheet} worksheet */
export function survey(worksheet) {
  const { editor, extra } = worksheet;
  const [basis, known] = [[editor.relations, editor.categories, editor.labels, extra], surveys.get(editor.spans)];
  if (known?.basis.every((part, index) => part === basis[index])) return known.found;
  /** @type {Survey} */
  const found = { entries: entriesOf(worksheet), markers: markersOf(worksheet), rivals: new Map() };
  const { entries, rivals } = found;
  const makers = (/** @type {Annotation} */ one) => entries.get(keyOfOne(one))?.marks?.map(({ by }) => by) ?? [];
  const rivalsOf = (/** @type {Annotation} */ one) => rivals.get(one) ?? rivals.set(one, []).get(one);
  for (const [one, other] of neighbours(editor)) {
    const apart = () => !makers(one).some((name) => makers(other).includes(name));
    if (clash(editor, one, other) || (answerOneQuestion(editor, one, other) && apart())) {
      rivalsOf(one)?.push(other);
      rivalsOf(other)?.push(one);
    }
  }
  surveys.set(editor.spans, { basis, found });
  return found;
}

/** Those who could have drawn a link, since they marked both of its ends in some form. @param {Relation} link @param {Worksheet} worksheet @returns {string[]} */
export function withBothEnds({ head, tail }, worksheet) {
  const markers = [head, tail].map((end) => survey(worksheet).markers.get(JSON.stringify(end)));
  return worksheet.extra.people.filter((/** @type {string} */ name) => markers.every((own) => own?.has(name) ?? true));
}
