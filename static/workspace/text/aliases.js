// What the page did before the lead merged a label or renamed its attributes, read as the server reads it today.

/** @import { Edit, Labels, Span } from "../types.js" */

/** The span with the label and attribute names that took the place of its own. @param {Labels} labels @param {Span} span @returns {Span} */
export function spanToday(labels, span) {
  const { merged_into: label, renamings = [] } = labels.get(span.label) ?? {};
  if (!label) return span;
  const renamed = (/** @type {string} */ name, value = "") =>
    renamings.find((one) => one.attribute === name && (one.value ?? "") === value)?.to;
  const attributes = Object.entries(span.attributes ?? {})
    .map(([name, value]) => [renamed(name) ?? name, renamed(name, value) ?? value])
    .filter(([name, value]) => name && value);
  return spanToday(labels, { ...span, label, attributes: Object.fromEntries(attributes) });
}

/** @param {Labels} labels @param {Edit} edit @returns {Edit} */
export const editToday = (labels, { before, after }) => ({
  before: before && spanToday(labels, before),
  after: after && spanToday(labels, after),
});

/** The id under which this label goes on. @param {Labels} labels @param {string} id @returns {string} */
export function labelToday(labels, id) {
  const successor = labels.get(id)?.merged_into;
  return successor ? labelToday(labels, successor) : id;
}
