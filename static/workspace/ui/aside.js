// Beside the text: all that helps with the selection, and the keys that apply to it.

/** @import { App } from "../app.js" */
/** @import { Annotation, Label, Worksheet } from "../types.js" */
import { NEXT_KEY } from "../concept-picker.js";
import { linksOf } from "../editor/link-ends.js";
import { inTabOrder, selectedAnnotation, selectedQuote, selectedSpan } from "../editor/selection.js";
import { isControl, wordsFor } from "../purposes/index.js";
import { allOf } from "../text/annotations.js";
import { keyOf, piecesOf } from "../text/spans.js";
import { Details } from "./details.js";
import { Actions, Hints } from "./hints.js";
import { _, html, keys, ngettext, shortened } from "./html.js";
import { fullName, Meaning } from "./label-words.js";
import { LinkingPanel } from "./linking.js";
import { lookupAddress, MAX_PHRASE } from "./lookups.js";
import { Origin } from "./origin.js";
import { NewAnswers, Questions } from "./questions.js";
import { Remote, withQuery } from "./remote.js";
import { Statements } from "./statement-list.js";
import { lookOf, statement } from "./statement.js";
import { tentativeIn } from "./tentative.js";

/** @param {{app: App, worksheet: Worksheet, quote: string}} props */
function Precedents({ app: { session }, worksheet, quote }) {
  const list = (/** @type {{results: {label: string, count: number}[]}} */ { results: uses }) =>
    uses.length
      ? uses.map(({ label, count }) => {
          const known = session.labels.get(label);
          return html`<p class="use">
            <span class="label-name c-${known?.colour}">${known && fullName(known)}</span
            >${" "}${ngettext("once", "{count} times", count)}
          </p>`;
        })
      : html`<p class="quiet">${_("You have not labelled this before.")}</p>`;
  return html`<h3>${_("Elsewhere in your work")}</h3>
    <${Remote} url=${withQuery(session.start.urls.precedents, { q: quote, besides: worksheet.id })} delay=${250}
      >${list}<//
    >`;
}

/** @param {{app: App, worksheet: Worksheet, quote: string}} props */
function Chosen({ app, worksheet, quote }) {
  const { session } = app;
  const span = selectedSpan(worksheet.editor);
  const label = span && session.labels.get(span.label);
  const pieces = span ? piecesOf(span) : [];
  const links = span && session.start.view === "reading" ? linksOf(worksheet.editor.relations, span) : [];
  const { lookups, urls } = session.start;
  return html`<p class="quote" dir="auto">${shortened(quote, 90)}</p>
    ${label ? html`<${Meaning} label=${label} />` : app.hasSpans && !app.locked && html`<p class="quiet">${_("Choose a label for these words, or press its key.")}</p>`}
    ${
      pieces.length > 1 &&
      html`<h3>${_("Fragments")}</h3>
        <p class="chips">
          ${pieces.map((piece, index) => html`<button disabled=${app.locked} title=${_("Remove")} onClick=${() => (session.run("dropFragment", index), app.focusText())}>${shortened(worksheet.editor.text.slice(...piece), 24)} ×</button>`)}
        </p>`
    }
    ${
      span &&
      html`<${Details} key=${`${worksheet.id} ${keyOf(span)}`} app=${app} span=${span} quote=${quote} />
        ${
          links.length > 0 &&
          html`<h3>${_("Links")}</h3>
            <${Statements} app=${app} worksheet=${worksheet} of=${inTabOrder(links)} name=${_("Links")} />`
        }
        <${Origin} one=${span} worksheet=${worksheet} />`
    }
    ${urls.precedents && quote.length <= MAX_PHRASE && html`<${Precedents} app=${app} worksheet=${worksheet} quote=${quote} />`}
    ${
      lookups.length > 0 &&
      html`<h3>${_("Look it up")}</h3>
        <p class="chips">
          ${lookups.map((lookup) => {
            const note = () => (session.lookUp(lookup.name), app.focusText());
            return html`<a
              class="button"
              href=${lookupAddress(lookup, quote)}
              target="_blank"
              rel="noreferrer"
              onClick=${note}
              onAuxClick=${note}
              >${lookup.name} ↗</a
            >`;
          })}
        </p>`
    }`;
}

/** @param {{worksheet: Worksheet, one: Annotation}} props a link or a category */
function ChosenStatement({ worksheet, one }) {
  const { editor } = worksheet;
  return html`<p class="quote ${lookOf(editor, one)}">${statement(editor, one)}</p>
    <${Meaning} label=${/** @type {Label} */ (editor.labels.get(one.label) ?? { name: "?" })} />
    <${Origin} one=${one} worksheet=${worksheet} />`;
}

/** What to do with this document. @param {App} app @param {Worksheet} worksheet */
function usualAdvice(app, worksheet) {
  if (app.locked) return _("This document can only be read.");
  if (isControl(worksheet) && !app.session.start.fromScratch)
    return _("Some documents come without suggestions, to measure how much they help.");
  if (!app.hasSpans) return _("Choose the category that fits, then press Done.");
  return worksheet.condition === "scratch" && worksheet.round === 1
    ? _("There are no suggestions here. Select the words to mark, choose their label, and press Done at the end.")
    : _("Fix what is wrong and add what is missing. Done accepts everything as it stands.");
}

/** @param {{app: App, worksheet: Worksheet}} props */
function Overview({ app, worksheet }) {
  const pen = app.session.labels.get(app.view.pen ?? "");
  if (pen) {
    return html`<p class="quote">${_("You are holding a label")}</p>
      <${Meaning} label=${pen} />
      <p>
        ${_("The words that you pick now get this label at once. To stop, choose the label again or press Escape.")}
      </p>`;
  }
  const { spans, categories } = worksheet.editor;
  const toCheck = app.locked ? 0 : app.concepts.unsettled.length;
  const { advice } = wordsFor(worksheet);
  const suggested = allOf(worksheet.editor).filter(tentativeIn(worksheet)).length;
  return html`<p class="quote">
      ${suggested ? ngettext("{count} suggestion to check", "{count} suggestions to check", suggested) : spans.length ? ngettext("{count} span", "{count} spans", spans.length) : categories.length ? ngettext("{count} category", "{count} categories", categories.length) : _("Nothing is marked yet")}
    </p>
    <p class="quiet">${advice ?? usualAdvice(app, worksheet)}</p>
    ${toCheck > 0 && html`<p class="concept-state doubted"><b>${ngettext("{count} concept to check", "{count} concepts to check", toCheck)}</b> ${keys(NEXT_KEY)}</p>`}
    <p class="legend" hidden=${!!advice || app.locked || worksheet.condition === "scratch"}>
      <span class="dashed">${_("suggested")}</span> <span>${_("yours")}</span>
    </p>`;
}

/** @param {{app: App, worksheet: Worksheet}} props */
function About({ app, worksheet }) {
  const [quote, one] = [selectedQuote(worksheet), selectedAnnotation(worksheet.editor)];
  if (app.view.linking) return html`<${LinkingPanel} app=${app} worksheet=${worksheet} />`;
  if (quote) return html`<${Chosen} app=${app} worksheet=${worksheet} quote=${quote} />`;
  return one
    ? html`<${ChosenStatement} worksheet=${worksheet} one=${one} />`
    : html`<${Overview} app=${app} worksheet=${worksheet} />`;
}

/** All the links of a long text. A short one has them under it. @param {{app: App, worksheet: Worksheet}} props */
function AllLinks({ app, worksheet }) {
  const { relations } = worksheet.editor;
  if (!relations.length || app.session.start.view !== "reading" || app.view.linking || selectedQuote(worksheet))
    return null;
  return html`<div class="panel all-links">
    <h3>${ngettext("{count} link", "{count} links", relations.length)}</h3>
    <div tabindex="0" role="group" aria-label=${_("Links")}>
      <${Statements} app=${app} worksheet=${worksheet} of=${inTabOrder(relations)} name=${_("Links")} />
    </div>
  </div>`;
}

/** @param {{app: App, children?: unknown}} props */
export function Aside({ app, children }) {
  const { worksheet, start } = app.session;
  const quote = selectedQuote(worksheet);
  return html`<section class="aside" tabindex="-1" aria-label=${_("About the selection")}>
    ${!quote && children}
    <${NewAnswers} app=${app} first=${true} />
    ${
      start.note &&
      !quote &&
      html`<div class="panel from-lead">
        <h3>${_("From your lead")}</h3>
        <p>${start.note}</p>
      </div>`
    }
    ${
      worksheet &&
      app.session.canUnfinish(worksheet) &&
      html`<p class="chips">
        <button onClick=${() => (app.session.unfinish(worksheet.id), app.focusText())}>
          ${wordsFor(worksheet).unfinish ?? _("Mark as unfinished")}
        </button>
      </p>`
    }
    ${
      worksheet &&
      html`<div class="panel"><${About} app=${app} worksheet=${worksheet} /></div>
        <${AllLinks} app=${app} worksheet=${worksheet} />
        <${NewAnswers} app=${app} first=${false} />
        <${Questions} app=${app} />
        <${Hints} app=${app} worksheet=${worksheet} />
        <${Actions} app=${app} worksheet=${worksheet} />`
    }
  </section>`;
}
