// What the scheme requires before a document is finished. The server's side is annotator/text/requirements.py.

/** @import { Annotations, Label, Span } from "../types.js" */
import { groupsOf } from "./scheme.js";

/** @typedef {{name: string, span?: Span}} Missing an attribute of a span, its concept if there is no name, or else a group of categories */

/** All that is required and not there: the spans' attributes and concepts in reading order, then the groups. @param {Label[]} labels @param {Annotations} annotations @returns {Missing[]} */
export function missingFrom(labels, { spans, categories }) {
  const required = new Map(labels.map(({ id, attributes = [] }) => [id, attributes.filter((one) => one.required)]));
  const needConcept = new Set(labels.flatMap(({ id, concept_ids }) => (concept_ids === "required" ? id : [])));
  const values = spans.flatMap((span) => [
    ...(required.get(span.label) ?? [])
      .filter(({ name }) => !span.attributes?.[name])
      .map(({ name }) => ({ name, span })),
    ...(needConcept.has(span.label) && !span.concept ? [{ name: "", span }] : []),
  ]);
  const isHeld = (/** @type {Label} */ { id }) => categories.some(({ label }) => label === id);
  const groups = [...groupsOf(labels)].filter(([, members]) => members[0].group?.required && !members.some(isHeld));
  return [...values, ...groups.map(([name]) => ({ name }))];
}
