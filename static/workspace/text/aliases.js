// What the page did before the lead merged a label or renamed its attributes, read as the server reads it today.

/** @import { Annotation, Annotations, Category, Edit, End, Kind, Label, Labels, Proposal, Relation, Span } from "../types.js" */
import { endOn, inReadingOrder, isRelation, spansJoinedBy, twinOf } from "./annotations.js";

/** Takes in the labels as they are today, and notes which of them are no longer merged. @param {Labels} labels @param {Label[]} today */
export function learnLabels(labels, today) {
  const before = new Map(labels);
  for (const label of today) labels.set(label.id, label);
  const parted = (/** @type {string} */ one, /** @type {string} */ other) =>
    labelToday(before, one) === labelToday(before, other) && labelToday(labels, one) !== labelToday(labels, other);
  const merged = [...before.values()].flatMap(({ id, merged_into }) => (merged_into ? [id, merged_into] : []));
  for (const label of today) {
    const others = merged.includes(label.id) ? merged.filter((other) => parted(label.id, other)) : [];
    labels.set(label.id, { ...label, parted: [...(before.get(label.id)?.parted ?? []), ...others] });
  }
}

/** The id under which this label goes on. @param {Labels} labels @param {string} id @returns {string} */
export function labelToday(labels, id) {
  const successor = labels.get(id)?.merged_into;
  return successor ? labelToday(labels, successor) : id;
}

/** @param {Labels} labels @param {Span} span @returns {Span} */
function spanToday(labels, span) {
  const { merged_into: label, renamings = [] } = labels.get(span.label) ?? {};
  if (!label) return span;
  const renamed = (/** @type {string} */ name, value = "") =>
    renamings.find((one) => one.attribute === name && (one.value ?? "") === value)?.to;
  const reworded = (/** @type {Proposal[]} */ values) =>
    values
      .map((one) => ({ ...one, name: renamed(one.name) ?? one.name, value: renamed(one.name, one.value) ?? one.value }))
      .filter(({ name, value }) => name && value);
  const own = reworded(Object.entries(span.attributes ?? {}).map(([name, value]) => ({ name, value })));
  const attributes = Object.fromEntries(own.map(({ name, value }) => [name, value]));
  return spanToday(labels, { ...span, label, attributes, ...(span.proposed && { proposed: reworded(span.proposed) }) });
}

/** One without a direction is read from its earlier end. @param {Labels} labels @param {Relation} relation @returns {Relation} */
export function relationToday(labels, relation) {
  /** @type {End[]} */
  const [head, tail] = [relation.head, relation.tail].map((end) =>
    typeof end === "string" ? end : [end[0], labelToday(labels, end[1])],
  );
  const today = { ...relation, label: labelToday(labels, relation.label), head, tail };
  return labels.get(today.label)?.directed === false ? inReadingOrder(today) : today;
}

/** @param {Labels} labels @param {Category} category */
const categoryToday = (labels, category) => ({ ...category, label: labelToday(labels, category.label) });

/**
 * By kind: the annotation with the labels and attribute names that took the place of its own.
 * @type {Record<Kind, (labels: Labels, one: any) => Annotation>}
 */
export const TODAY = { span: spanToday, relation: relationToday, category: categoryToday };

/** @template {Edit} E @param {Labels} labels @param {E} edit @returns {E} */
export function editToday(labels, edit) {
  const [before, after] = [edit.before, edit.after].map((one) => one && TODAY[edit.of ?? "span"](labels, one));
  return { ...edit, before, after };
}

/**
 * An earlier edit, with the labels that the undoing of a merge has left on what it is of.
 * That gives some annotations their first label back and not others, so only the annotations themselves can tell.
 * @param {Labels} labels @param {Annotations} annotations @param {Edit} edit @returns {Edit}
 */
export function editSinceParting(labels, annotations, edit) {
  /** @template {Annotation} A @param {A} one @param {Kind} [kind] @returns {A} */
  const asHeld = (one, kind) =>
    [one.label, ...(labels.get(one.label)?.parted ?? [])]
      .map((label) => ({ ...one, label }))
      .find((other) => twinOf(annotations, other, kind)) ?? one;
  const [was, wanted] = [edit.before, edit.after].map((one) => {
    const [head, tail] = one && isRelation(one) ? spansJoinedBy(one).map((span) => endOn(asHeld(span))) : [];
    return one && head && tail ? { ...one, head, tail } : one;
  });
  const before = was && asHeld(was, edit.of);
  const after = before && wanted?.label === was.label ? { ...wanted, label: before.label } : wanted;
  return /** @type {Edit} */ ({ ...edit, before, after });
}
