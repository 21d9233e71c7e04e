// The middle of the page: short texts as a list around the active one, a long text by itself.

/** @import { App } from "../app.js" */
/** @import { Session } from "../session.js" */
/** @import { Piece } from "../text/offsets.js" */
import { Component } from "preact";
import { placeInView } from "./address.js";
import { revealBox } from "./concept-grid.js";
import { Ending } from "./ending.js";
import { _, classes, html } from "./html.js";
import { Row } from "./row.js";
import { holdPlace } from "./scrolling.js";

const ROWS_BEHIND = 30;
const SCROLL_REST_MS = 120;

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
        ${app.session.sync.unready ? _("Suggestions are still being made. This page will go on by itself.") : _("Fetching the next document…")}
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
  #scrollTimer = 0;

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

  /** The caption of a long text names the section that is in view. */
  #scrolled() {
    const { app } = this.props;
    app.linker.followScrolling();
    if (app.session.start.view !== "reading") return;
    clearTimeout(this.#scrollTimer);
    this.#scrollTimer = setTimeout(() => {
      const { worksheet } = app.session;
      if (!worksheet || worksheet.sections.length < 2) return;
      app.set({ scrolledTo: { from: worksheet.editor.selection, offset: placeInView(worksheet)?.[0] ?? 0 } });
    }, SCROLL_REST_MS);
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
      onScroll=${() => this.#scrolled()}
      onWheel=${() => view.menu && app.set({ menu: false })}
    >
      ${session.activeId === null ? html`<${Ending} app=${app} />` : rowsOf(app, echoes)}${children}
    </div>`;
  }
}
