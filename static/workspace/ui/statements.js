// Links as sentences and categories as chips: what is said about a document besides its spans.

/** @import { App } from "../app.js" */
/** @import { Annotation, Annotations, Category, Relation, Worksheet } from "../types.js" */
/** @import { Context } from "./link-words.js" */
import { onAnnotation } from "../editor/selection.js";
import { purposeOf } from "../purposes/index.js";
import { isRelation, keyOfOne } from "../text/annotations.js";
import { _, classes, html, ngettext } from "./html.js";
import { partsOf } from "./link-words.js";
import { tentativeIn } from "./tentative.js";

const MOST_IN_A_ROW = 3;

/** A link's sentence, or a category's name. @param {Context} context @param {Annotation} one @param {string} [caption] */
export function statement(context, one, caption) {
  const [head, verb, tail] = isRelation(one) ? partsOf(context, one) : [];
  const words = verb
    ? html`<bdi>${head}</bdi> <b>${verb}</b> <bdi>${tail}</bdi>`
    : html`<b>${context.labels.get(one.label)?.name}</b>`;
  return html`<span>${words}${caption && html` <small>· ${caption}</small>`}</span>`;
}

/** @param {Context} context @param {Annotation} one */
export const lookOf = ({ labels }, one) =>
  `statement ${isRelation(one) ? "sentence" : "category"} c-${labels.get(one.label)?.colour ?? "slate"}`;

/** Selects a link or a category by pointer. @param {App} app @param {Worksheet} worksheet @param {Annotation} one */
export function choose(app, worksheet, one) {
  app.together(() => {
    app.session.open(worksheet.id);
    app.session.run("select", onAnnotation(one));
    app.set({ following: true, notice: "" });
  });
  app.focusText();
}

/**
 * Those of the worksheet that are given, each to be selected or removed. A row that is not active shows only the first few.
 * @param {{app: App, worksheet: Worksheet, of: (Relation | Category)[], name: string}} props
 */
export function Statements({ app, worksheet, of: all, name }) {
  if (!all.length) return null;
  const { editor } = worksheet;
  const active = worksheet.id === app.session.activeId;
  const [isTentative, { caption }] = [tentativeIn(worksheet), purposeOf(worksheet)];
  const listed = active || all.length <= MOST_IN_A_ROW + 1 ? all : all.slice(0, MOST_IN_A_ROW);
  const remove = (/** @type {Annotation} */ one) =>
    app.together(() => (choose(app, worksheet, one), app.remove("pointer")));
  return html`<ul class="statements" aria-label=${name}>
    ${listed.map((one) => {
      const [key, tentative] = [keyOfOne(one), isTentative(one)];
      const selected = active && key === editor.selection.key;
      return html`<li key=${key} class="${lookOf(editor, one)} ${classes({ tentative, selected })}">
        <button tabindex="-1" aria-current=${selected} onClick=${() => choose(app, worksheet, one)}>
          ${statement(editor, one, caption?.(one, worksheet))}
          ${tentative && html`<span class="visually-hidden"> (${_("suggested")})</span>`}
        </button>
        ${active && html`<button class="drop" tabindex="-1" aria-label=${_("Remove")} title=${_("Remove")} onClick=${() => remove(one)}>×</button>`}
      </li>`;
    })}
    ${listed.length < all.length && html`<li class="quiet">${ngettext("and {count} more", "and {count} more", all.length - listed.length)}</li>`}
  </ul>`;
}

/** Other links and categories than the worksheet's own, only to be read. @param {{worksheet: Worksheet, annotations: Annotations, caption?: (one: any) => string}} props */
export function StillStatements({ worksheet: { editor }, annotations: { spans, relations, categories }, caption }) {
  const [context, all] = [{ ...editor, spans }, [...categories, ...relations]];
  if (!all.length) return null;
  return html`<ul class="statements">
    ${all.map((one) => html`<li class=${lookOf(context, one)}>${statement(context, one, caption?.(one))}</li>`)}
  </ul>`;
}
