// What the scheme says of labels, and allows of relations and categories. The server's side is annotator/text/scheme.py.

/** @import { Category, Kind, Label, Labels, Relation } from "../types.js" */
import { labelToday } from "./aliases.js";

/** Those of the labels that are for this kind. @param {Label[]} labels @param {Kind} kind */
export const ofKind = (labels, kind) => labels.filter((label) => (label.kind ?? "span") === kind);

/** What stands under its spans, which may be in another language than its name. @param {Label | undefined} label */
export const shownName = (label) => label?.short || label?.name || "?";

/** The name of an annotation's label, which is what the ends of a relation label go by. @param {Labels} labels @param {{label: string}} one */
export const labelName = (labels, { label }) => labels.get(label)?.name ?? "";

/** The label that this id is read as today. @param {Labels} labels @param {string} id */
export const currentLabel = (labels, id) => labels.get(labelToday(labels, id));

/** Whether a span with a label of this name may stand at one of this relation's ends. @param {Label} label @param {string} name */
export const mayEndAt = ({ heads, tails }, name) => !heads || !tails || [...heads, ...tails].includes(name);

/** Whether this relation may lead from a span with the first label's name to one with the second's. @param {Label} label @param {string} head @param {string} tail */
export function joins({ heads, tails, directed = true }, head, tail) {
  const leads = (/** @type {string} */ from, /** @type {string} */ to) =>
    (heads?.includes(from) ?? true) && (tails?.includes(to) ?? true);
  return leads(head, tail) || (!directed && leads(tail, head));
}

/** Whether its label may join its ends. Of concepts it asks only that they differ: they have no label. @param {Labels} labels @param {Relation} relation */
export function allows(labels, { label: id, head, tail }) {
  const label = currentLabel(labels, id);
  if (!label || JSON.stringify(head) === JSON.stringify(tail)) return false;
  if (typeof head === "string" || typeof tail === "string")
    return label.between === "concepts" && typeof head === typeof tail;
  const [from, to] = [head, tail].map((end) => currentLabel(labels, end[1])?.name ?? "");
  return label.between !== "concepts" && joins(label, from, to);
}

/** Whether both are categories of a group that takes one. @param {Labels} labels @param {Category} one @param {Category} other */
export function exclude(labels, one, other) {
  const [group, otherGroup] = [one, other].map(({ label }) => labels.get(label)?.group);
  return one.label !== other.label && !!group?.one_of && group.name === otherGroup?.name;
}

/** The category labels by the name of their group, which is "" for those without one. @param {Label[]} labels */
export function groupsOf(labels) {
  /** @type {Map<string, Label[]>} */
  const groups = new Map();
  for (const label of ofKind(labels, "category"))
    groups.set(label.group?.name ?? "", [...(groups.get(label.group?.name ?? "") ?? []), label]);
  return groups;
}

/** The values that a span of this label starts with. @param {Labels} labels @param {string} id @returns {Record<string, string>} */
export const defaultsOf = (labels, id) =>
  Object.fromEntries(
    (labels.get(id)?.attributes ?? []).flatMap((one) => (one.default ? [[one.name, one.default]] : [])),
  );
