// One document on the desk: its number and captions, its text, its links and categories, and the button that finishes it.

/** @import { App } from "../app.js" */
/** @import { Piece } from "../text/offsets.js" */
/** @import { Worksheet } from "../types.js" */
import { Component } from "preact";
import { inTabOrder } from "../editor/selection.js";
import { isControl, purposeOf, wordsFor } from "../purposes/index.js";
import { ConceptGrids } from "./concept-grid.js";
import { _, classes, html, keys, shortened } from "./html.js";
import { passagesOf } from "./passage.js";
import { press } from "./pointer.js";
import { Statements } from "./statement-list.js";
import { WorksheetText } from "./worksheet-text.js";

/** The number and title of the section that the selection is in, or that was scrolled to since. @param {App} app @param {Worksheet} worksheet */
function sectionName({ view: { scrolledTo } }, { sections, editor: { selection } }) {
  const offset = scrolledTo?.from === selection ? scrolledTo.offset : selection.start;
  const section = sections.findLast(({ start }) => start <= offset);
  return section && `${section.number} ${section.title ?? ""}`.trim();
}

/**
 * @typedef {{app: App, worksheet: Worksheet, number: number, active: boolean, draft?: Piece, echoes?: Piece[]}} RowProps
 * @extends {Component<RowProps>}
 */
export class Row extends Component {
  /** @param {RowProps} next */
  shouldComponentUpdate(next) {
    return (
      next.active || this.props.active || next.worksheet !== this.props.worksheet || next.number !== this.props.number
    );
  }

  /** @param {RowProps} props */
  render({ app, worksheet, number, active, draft, echoes }) {
    const [purpose, words] = [purposeOf(worksheet), wordsFor(worksheet)];
    const { state } = worksheet;
    const section = passagesOf(worksheet).length ? undefined : sectionName(app, worksheet);
    const status = { finished: _("Finished"), skipped: words.skipped ?? _("Skipped") }[/** @type {string} */ (state)];
    const inList = app.session.start.view === "list";
    const categories = html`<${Statements}
      app=${app}
      worksheet=${worksheet}
      of=${worksheet.editor.categories}
      name=${_("Categories")}
    />`;
    return html`<article
      class="worksheet ${state} ${classes({ active, locked: app.session.isLocked(worksheet) })}"
      data-worksheet=${worksheet.id}
      aria-current=${active}
      id="worksheet-${worksheet.id}"
      aria-label="${_("Document {number}", { number })}: ${shortened(worksheet.text, 300)}"
      onClick=${(/** @type {Event} */ event) => /** @type {Element} */ (event.target).closest("button") || app.session.open(worksheet.id)}
    >
      <div class="number">
        ${status && html`<span class="status" role="img" aria-label=${status} title=${status} />`}${number}
      </div>
      <div class="captions">
        ${app.session.start.view === "reading" && html`<span>${_("Document {number}", { number })} · ${worksheet.document}${status && ` · ${status}`}</span>`}
        ${section && html`<span class="section" title=${section}>${section}</span>`}
        ${isControl(worksheet) && !app.session.start.fromScratch && html`<span class="scratch">${_("No suggestions here, on purpose")}</span>`}
        ${worksheet.readOnly && html`<span class="skip-note">${_("An earlier round, only to read")}</span>`}
        ${active && worksheet.latestRound && html`<a href=${worksheet.latestRound}>${_("Go to the new round")}</a>`}
        ${state === "skipped" && html`<span class="skip-note">${status}: ${worksheet.note}</span>`}
        ${!inList && categories}
      </div>
      <div class="body">
        ${active && purpose.banner?.(worksheet, app)}
        <div
          class="passage"
          lang=${app.session.start.language || undefined}
          onPointerDown=${(/** @type {PointerEvent} */ event) => press(app, worksheet.id, event)}
          onMouseDown=${(/** @type {Event} */ event) => (event.preventDefault(), app.focusText())}
          onContextMenu=${(/** @type {Event} */ event) => event.preventDefault()}
          onClick=${(/** @type {Event} */ event) => event.stopPropagation()}
        >
          <${WorksheetText} app=${app} worksheet=${worksheet} active=${active} draft=${draft} echoes=${echoes} />
        </div>
        ${inList && categories}
        ${inList && html`<${Statements} app=${app} worksheet=${worksheet} of=${inTabOrder(worksheet.editor.relations)} name=${_("Links")} />`}
        ${active && purpose.footer?.(worksheet, app)}
      </div>
      ${active && html`<${ConceptGrids} app=${app} worksheet=${worksheet} />`}
      <div class="finish">
        ${
          active &&
          html`<button class="primary" onClick=${() => (app.finish(), app.focusText())}>
            ${state === "finished" ? _("Next") : (words.done ?? _("Done"))} ${keys("⏎")}
          </button>`
        }
      </div>
    </article>`;
  }
}
