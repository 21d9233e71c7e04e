// The middle of the page: short texts as a list around the active one, a long text by itself.

/** @import { App } from "../app.js" */
/** @import { Session } from "../session.js" */
/** @import { Piece } from "../text/offsets.js" */
/** @import { Worksheet } from "../types.js" */
import { Component } from "preact";
import { inTabOrder } from "../editor/selection.js";
import { isControl, purposeOf, wordsFor } from "../purposes/index.js";
import { ConceptGrids, revealBox } from "./concept-grid.js";
import { Ending } from "./ending.js";
import { _, classes, html, keys, shortened } from "./html.js";
import { passagesOf } from "./passage.js";
import { press } from "./pointer.js";
import { holdPlace } from "./scrolling.js";
import { Statements } from "./statement-list.js";
import { WorksheetText } from "./worksheet-text.js";

const ROWS_BEHIND = 30;

/** The number and title of the section that the selection is in. @param {Worksheet} worksheet */
function sectionName({ sections, editor }) {
  const section = sections.findLast(({ start }) => start <= editor.selection.start);
  return section && `${section.number} ${section.title ?? ""}`.trim();
}

/**
 * @typedef {{app: App, worksheet: Worksheet, number: number, active: boolean, draft?: Piece, echoes?: Piece[]}} RowProps
 * @extends {Component<RowProps>}
 */
class Row extends Component {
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
    const section = passagesOf(worksheet).length ? undefined : sectionName(worksheet);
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
        ${section && html`<span class="section">${section}</span>`}
        ${isControl(worksheet) && !app.session.start.fromScratch && html`<span class="scratch">${_("No suggestions here, on purpose")}</span>`}
        ${worksheet.readOnly && html`<span class="skip-note">${_("An earlier round, only to read")}</span>`}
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

/** The places in the batch of the first and the last row on the desk. @param {Session} session */
function rangeShown({ ids, worksheets, activeId, start }) {
  const index = ids.indexOf(activeId ?? -1);
  let [first, last] = [index, index];
  if (start.view === "list") {
    while (index - first < ROWS_BEHIND && worksheets.has(ids[first - 1])) first -= 1;
    while (last - index < start.ahead && worksheets.has(ids[last + 1])) last += 1;
  }
  return [first, last];
}

/** @param {App} app @param {Piece[]} echoes */
function rowsOf(app, echoes) {
  const { ids, worksheets, activeId } = app.session;
  const [first, last] = rangeShown(app.session);
  return ids.slice(first, last + 1).map((id, place) => {
    const [worksheet, active] = [worksheets.get(id), id === activeId];
    if (!worksheet)
      return html`<p key="waiting" class="worksheet-waiting quiet" role="status">
        ${app.session.unready ? _("Suggestions are still being made. This page will go on by itself.") : _("Fetching the next document…")}
      </p>`;
    const extras = active ? { draft: app.view.draft, echoes } : {};
    return html`<${Row}
      key=${id}
      app=${app}
      worksheet=${worksheet}
      number=${first + place + 1}
      active=${active}
      ...${extras}
    />`;
  });
}

/** @extends {Component<{app: App, echoes: Piece[]}>} */
export class Desk extends Component {
  /** @type {{id?: number, selection?: unknown}} */
  #followed = {};
  #firstRow = 0;

  componentDidMount() {
    this.#follow();
  }

  /** Rows come and go at the top of a list, which must not move the active one. */
  getSnapshotBeforeUpdate() {
    const { session } = this.props.app;
    const before = this.#firstRow;
    [this.#firstRow] = rangeShown(session);
    return this.#firstRow !== before && holdPlace(document.getElementById(`worksheet-${session.activeId}`));
  }

  /** @param {unknown} _props @param {unknown} _state @param {(() => void) | false} putBack */
  componentDidUpdate(_props, _state, putBack) {
    if (putBack) queueMicrotask(putBack); // after new rows have drawn their marks
    this.#follow();
  }

  /** Scrolls to the active document and its selection, if they are new. */
  #follow() {
    const { session, view } = this.props.app;
    const [before, now] = [
      this.#followed,
      { id: session.worksheet?.id, selection: session.worksheet?.editor.selection },
    ];
    this.#followed = now;
    if (!view.following || (now.id === before.id && now.selection === before.selection)) return;
    // After new blocks have drawn their marks.
    queueMicrotask(() => {
      const desk = /** @type {HTMLElement} */ (this.base);
      const row = /** @type {HTMLElement | null} */ (desk.querySelector(".worksheet.active"));
      // The active row keeps one place on the screen, so the eye and the pointer need not travel.
      if (now.id !== before.id) desk.scrollTop = row ? row.offsetTop - desk.clientHeight * 0.28 : 0;
      const marks = [...desk.querySelectorAll(".mark.selected")];
      const mark = marks.at(session.worksheet?.editor.selection.backward ? 0 : -1);
      // A place that a link names is shown with the text on both sides of it.
      const isFarDown = now.id !== before.id && Number(mark?.getBoundingClientRect().bottom) > desk.clientHeight;
      mark?.scrollIntoView({ block: isFarDown ? "center" : "nearest" });
      const ends = document.querySelectorAll(".arc.selected, .statement.selected");
      revealBox(desk.querySelector(".concept-grid .selected"));
      for (const shown of [...ends].reverse()) shown.scrollIntoView({ block: "nearest" });
    });
  }

  /** @param {Desk["props"]} props */
  render({ app, echoes, children }) {
    const { session, view } = app;
    const pen = session.labels.get(view.pen ?? "");
    return html`<div
      class="desk ${session.start.view} ${classes({ linking: view.linking, linkable: app.linker.labels.length, arched: app.linker.labels.some(({ between }) => between !== "concepts") })} ${pen ? `holding c-${pen.colour}` : ""}"
      tabindex="0"
      role="application"
      aria-activedescendant=${session.worksheet && `worksheet-${session.worksheet.id}`}
      aria-label=${_("Text to label. Press ? for the keys, and Escape to leave it.")}
      onScroll=${() => app.linker.followScrolling()}
      onWheel=${() => view.menu && app.set({ menu: false })}
    >
      ${session.activeId === null ? html`<${Ending} app=${app} />` : rowsOf(app, echoes)}${children}
    </div>`;
  }
}
