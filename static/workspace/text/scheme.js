// What the scheme allows of relations and categories. The server's side is annotator/text/scheme.py.

/** @import { Kind, Label, Labels, Relation } from "../types.js" */
import { labelToday } from "./aliases.js";

/** Those of the labels that are for this kind. @param {Label[]} labels @param {Kind} kind */
export const ofKind = (labels, kind) => labels.filter((label) => (label.kind ?? "span") === kind);

/** Whether this relation may lead from a span with the first label's name to one with the second's. @param {Label} label @param {string} head @param {string} tail */
export function joins({ heads, tails, directed = true }, head, tail) {
  const leads = (/** @type {string} */ from, /** @type {string} */ to) =>
    (heads?.includes(from) ?? true) && (tails?.includes(to) ?? true);
  return leads(head, tail) || (!directed && leads(tail, head));
}

/** Whether its label may join its ends. Of concepts it asks only that they differ: they have no label. @param {Labels} labels @param {Relation} relation */
export function allows(labels, { label: id, head, tail }) {
  const today = (/** @type {string} */ id) => labels.get(labelToday(labels, id));
  const label = today(id);
  if (!label || JSON.stringify(head) === JSON.stringify(tail)) return false;
  if (typeof head === "string" || typeof tail === "string")
    return label.between === "concepts" && typeof head === typeof tail;
  return label.between !== "concepts" && joins(label, today(head[1])?.name ?? "", today(tail[1])?.name ?? "");
}
