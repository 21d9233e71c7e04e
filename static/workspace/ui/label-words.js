// Labels in words: what they and their kinds are called, and what they mean.

/** @import { Kind, Label } from "../types.js" */
import { ofKind } from "../text/scheme.js";
import { _, html } from "./html.js";

/** Spans carry the short name, so it leads where the name does not hold it, as in another language. @param {Label} label */
export const namesOf = ({ name, short }) =>
  !short || name.toLowerCase().includes(short.toLowerCase()) ? [name] : [short, name];

/** What the labels of each kind are called together. */
export const kindNames = () => ({ span: _("Labels"), relation: _("Links"), category: _("Categories") });

/** The labels by kind, under that name. Kinds that the scheme lacks are left out. @param {Label[]} labels */
export const byKind = (labels) =>
  Object.entries(kindNames())
    .map(([kind, title]) => ({ title, labels: ofKind(labels, /** @type {Kind} */ (kind)) }))
    .filter((group) => group.labels.length);

/** What a group of categories asks for. @param {Label} label one of them */
export const groupRule = ({ group }) =>
  [group?.one_of ? _("one of these") : _("any of these"), ...(group?.required ? [_("required")] : [])].join(", ");

/** Its name, after its short name where that says something else. @param {Label} label */
export const fullName = (label) => namesOf(label).join(" · ");

/** A label's name, definition and examples. @param {{label: Label}} props */
export function Meaning({ label }) {
  return html`<p class="label-name c-${label.colour}">${fullName(label)}</p>
    ${label.definition && html`<p class="quiet">${label.definition}</p>`}
    ${label.examples && html`<p class="examples">${label.examples.map((example) => html`<span>${example}</span> `)}</p>`}`;
}
