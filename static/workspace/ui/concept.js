// Beside the text: the selected span's concepts, and those that it could be given.

/** @import { App } from "../app.js" */
/** @import { Option } from "../concept-picker.js" */
/** @import { Span, Worksheet } from "../types.js" */
import { NEXT_KEY } from "../concept-picker.js";
import { isFilledIn } from "../editor/carrying.js";
import { nameOfId, NO_CONCEPT } from "../text/concept-names.js";
import { takesConcept } from "../text/like-mentions.js";
import { quoteOf } from "../text/spans.js";
import { ConceptOption, conceptText, Unavailable } from "./concept-options.js";
import { ConceptSearch } from "./concept-search.js";
import { _, classes, html, keys, ngettext, shortened } from "./html.js";

/** What a screen reader says of a span's concept, and of the keys for others. @param {App} app @param {Worksheet} worksheet @param {Span} span */
export function spokenConcept({ concepts }, worksheet, span) {
  if (!takesConcept(worksheet.editor.labels, span)) return [];
  const held = span.concept ? conceptText(span.concept) + (span.doubt ? ` (${_("in doubt")})` : "") : _("no concept");
  const open = concepts.span && (span.doubt || !span.concept) ? concepts.options(worksheet, span).candidates : [];
  return [held, ...open.map(({ key, name, id }) => `${key}: ${name || id}`)];
}

/** @param {{app: App, worksheet: Worksheet, span: Span}} props */
function Held({ app, worksheet, span }) {
  const ids = [...new Set(span.concept?.split("|"))];
  const state = span.doubt ? _("in doubt") : isFilledIn(worksheet.editor, span) && _("suggested");
  return html`${ids.map((id) => {
    const name = id === NO_CONCEPT ? _("No concept fits") : nameOfId(id);
    return html`<p class="concept">
      ${name && html`<b>${name}</b>`} <code>${id}</code>
      ${
        !app.locked &&
        html`<button
          class="link"
          aria-label=${ids.length > 1 ? _("Remove {name}", { name: name || id }) : undefined}
          onClick=${() => (app.concepts.toggle(id, "pointer"), app.focusText())}
        >
          ${ids.length > 1 ? _("Remove") : _("Clear")}
        </button>`
      }
    </p>`;
  })}
  ${app.concepts.span && state && html`<p class="concept-state ${classes({ doubted: span.doubt })}"><b>${state}</b> ${_("Space confirms it.")}</p>`}`;
}

/** @param {{app: App, worksheet: Worksheet, span: Span}} props */
function Options({ app, worksheet, span }) {
  const { concepts } = app;
  const { candidates, own, loading } = concepts.options(worksheet, span);
  const [{ trouble }, left] = [concepts.candidates, concepts.unsettled.length];
  const row = (/** @type {Option} */ option) => html`<${ConceptOption} app=${app} span=${span} option=${option} />`;
  const { justChosen } = concepts;
  const further = justChosen
    ? _("Add to “{quote}”", { quote: shortened(quoteOf(worksheet.editor.text, justChosen), 20) })
    : _("Add as a further concept");
  const none = !loading && !candidates.length && concepts.candidates.serves(worksheet);
  return html`<div class="candidates" data-loading=${loading || undefined}>
    ${candidates.map(row)}
    ${loading && (trouble ? html`<${Unavailable} trouble=${trouble} retry=${() => concepts.candidates.retry()} />` : html`<p class="quiet busy">${_("Looking for candidates…")}</p>`)}
    ${none && html`<p class="quiet">${_("No candidates. Search for it.")}</p>`}
    ${!candidates.some(({ id }) => id === NO_CONCEPT) && row({ id: NO_CONCEPT, name: _("No concept fits"), key: concepts.keys.none })}
    ${own.length > 0 && html`<h3>${_("In this document")}</h3>`} ${own.map(row)}
    <p class="concept-keys quiet">
      <span>${keys(`⇧ ${concepts.keys.candidates[0].toUpperCase()}`)} ${further}</span>
      <span>${keys(",")} ${_("Search")}</span>
      ${left > 0 && html`<span>${keys(NEXT_KEY)} ${ngettext("{count} concept to check", "{count} concepts to check", left)}</span>`}
    </p>
  </div>`;
}

/** @param {{app: App, span: Span, quote: string}} props */
export function Concept({ app, span, quote }) {
  const { worksheet, labels, start } = app.session;
  const searches = start.urls.conceptSearch && !app.locked;
  if (!worksheet || !(searches || span.concept)) return null;
  const required = labels.get(span.label)?.concept_ids === "required";
  const options = app.concepts.span && html`<${Options} app=${app} worksheet=${worksheet} span=${span} />`;
  return html`<h3 class=${classes({ wanted: required && !span.concept && app.view.wanting })}>
      ${_("Concept")}${required && ` (${_("required")})`}
    </h3>
    <${Held} app=${app} worksheet=${worksheet} span=${span} />
    ${searches && html`<${ConceptSearch} app=${app} span=${span} quote=${quote}>${options}<//>`}`;
}
