// How one link or category reads: a link as a sentence, a category as a chip.

/** @import { Annotation, Annotations, Worksheet } from "../types.js" */
/** @import { Context } from "./link-words.js" */
import { isRelation } from "../text/annotations.js";
import { html } from "./html.js";
import { partsOf } from "./link-words.js";

/** A link's sentence, or a category's name. @param {Context} context @param {Annotation} one @param {string} [caption] */
export function statement(context, one, caption) {
  const [head, verb, tail] = isRelation(one) ? partsOf(context, one) : [];
  const words = verb
    ? html`<bdi>${head}</bdi> <b>${verb}</b> <bdi>${tail}</bdi>`
    : html`<b>${context.labels.get(one.label)?.name}</b>`;
  return html`<span>${words}${caption && html` <small>· ${caption}</small>`}</span>`;
}

/** Its classes. @param {Context} context @param {Annotation} one */
export const lookOf = ({ labels }, one) =>
  `statement ${isRelation(one) ? "sentence" : "category"} c-${labels.get(one.label)?.colour ?? "slate"}`;

/** Other links and categories than the worksheet's own, only to be read. @param {{worksheet: Worksheet, annotations: Annotations, caption?: (one: any) => string}} props */
export function StillStatements({ worksheet: { editor }, annotations: { spans, relations, categories }, caption }) {
  const [context, all] = [{ ...editor, spans }, [...categories, ...relations]];
  if (!all.length) return null;
  return html`<ul class="statements">
    ${all.map((one) => html`<li class=${lookOf(context, one)}>${statement(context, one, caption?.(one))}</li>`)}
  </ul>`;
}
