// One concept that can be chosen, and what to say while none can be fetched.

/** @import { App } from "../app.js" */
/** @import { Trouble } from "../candidates.js" */
/** @import { Option } from "../concept-picker.js" */
/** @import { Span } from "../types.js" */
import { nameOfConcept, NO_CONCEPT } from "../text/concept-names.js";
import { _, classes, html, reasonText } from "./html.js";

/** A concept as it is shown. @param {string} concept */
export const conceptText = (concept) => (concept === NO_CONCEPT ? _("none fits (NIL)") : nameOfConcept(concept));

/** @param {{trouble: Trouble, retry: () => void}} props */
export function Unavailable({ trouble, retry }) {
  const words = {
    preparing: _("The vocabulary is being prepared. That takes up to a minute."),
    offline: _("There is no connection. You can still type an id, or take one of this document's."),
    failed: _("This could not be loaded."),
  }[trouble];
  return html`<p class="quiet" role="status">
    ${words}${trouble === "failed" && html` <button class="link" onClick=${retry}>${_("Try again")}</button>`}
  </p>`;
}

/** @param {{app: App, span: Span, option: Option, current?: boolean, id?: string}} props `id` makes it a row of the search */
export function ConceptOption({ app, span, option, current, id }) {
  const { key, name, matched, synonyms = [], parents = [], reason, disputed, foreign } = option;
  const held = span.concept?.split("|") ?? [];
  const has = option.id.split("|").every((one) => held.includes(one));
  const also = [...new Set([...(matched && matched !== name ? [matched] : []), ...synonyms])].join("; ");
  const lines = [also, parents.length > 0 && _("Kind of: {parents}", { parents: parents.join("; ") })];
  const why = reason && reasonText(reason);
  const shown = name || conceptText(option.id);
  const act = (/** @type {"choose" | "toggle"} */ how) => () => (
    app.concepts[how](option.id, "pointer"),
    app.focusText()
  );
  const addable = !has && held.length > 0 && ![span.concept, option.id].includes(NO_CONCEPT);
  const body = html`${key && html`<kbd>${key}</kbd>`}
    <span>
      <b>${shown}</b>${name && option.id !== NO_CONCEPT && html` <code>${option.id}</code>`}
      ${lines.map((line) => line && html`<small>${line}</small>`)} ${why && html`<small class="why">${why}</small>`}
    </span>`;
  const [look, title] = [
    `candidate ${classes({ current, held: has, disputed, foreign })}`,
    [name && option.id, ...lines, why].filter(Boolean).join("\n"),
  ];
  if (id)
    return html`<div
      id=${id}
      class=${look}
      role="option"
      aria-selected=${!!current}
      title=${title}
      onClick=${(/** @type {MouseEvent} */ { shiftKey }) => act(shiftKey ? "toggle" : "choose")()}
    >
      ${body}
    </div>`;
  return html`<div class="candidate-row">
    <button class=${look} aria-pressed=${has} title=${title} onClick=${act("choose")}>${body}</button>
    ${addable && html`<button class="further" title=${_("Add as a further concept")} aria-label=${_("Add {name}", { name: shown })} onClick=${act("toggle")}>+</button>`}
  </div>`;
}
