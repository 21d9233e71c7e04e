// Links between concepts: for each such label, a grid of the document's concepts with a box where two can be linked.

/** @import { App } from "../app.js" */
/** @import { Label, Worksheet } from "../types.js" */
import { selectedSpan } from "../editor/selection.js";
import { purposeOf } from "../purposes/index.js";
import { relationToday } from "../text/aliases.js";
import { conceptsOf, relationKey, twinOf } from "../text/annotations.js";
import { conceptName, conceptsUnder, mentionsByConcept } from "../text/concepts.js";
import { _, classes, html, shortened } from "./html.js";
import { sentenceOf, verbOf } from "./link-words.js";
import { tentativeIn } from "./tentative.js";

/** Beyond this, only the rows that have a link, or the selected span's concept, are drawn. */
const MOST_CELLS = 1500;
/** On a small screen the grid would take the place of the text, so it starts folded. */
const HAS_ROOM = globalThis.matchMedia?.("(width >= 900px) and (height >= 500px)").matches;

/** The concepts of the rows and the columns. Every link has a cell, even if nothing mentions its concepts, and one that was shown keeps it when it is removed. @param {Worksheet} worksheet @param {Label} label */
function axesOf({ editor, shown }, label) {
  const [rows, columns] = [label.heads, label.tails].map((names) => new Set(conceptsUnder(editor, names)));
  const linked = new Set();
  for (const link of [...shown.relations, ...editor.relations].filter((one) => one.label === label.id)) {
    const ends = [`${link.head}`, `${link.tail}`];
    const fit = (/** @type {string[]} */ [head, tail]) => Number(rows.has(head)) + Number(columns.has(tail));
    const [head, tail] = label.directed === false && fit(ends.toReversed()) > fit(ends) ? ends.toReversed() : ends;
    rows.add(head);
    columns.add(tail);
    linked.add(head);
  }
  const span = selectedSpan(editor);
  const wanted = (/** @type {string} */ id) =>
    rows.size * columns.size <= MOST_CELLS || linked.has(id) || (span && conceptsOf(span).includes(id));
  return { rows: [...rows].filter(wanted), columns: [...columns] };
}

/** Brings a box into view. Under a long text the grid floats, so the text stays where it is. @param {Element | null} box */
export function revealBox(box) {
  const desk = box?.closest(".desk.reading");
  const top = desk?.scrollTop ?? 0;
  box?.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (desk) desk.scrollTop = top;
}

/** @param {HTMLElement | null | undefined} box */
function focusBox(box) {
  box?.focus({ preventScroll: true });
  revealBox(box ?? null);
}

/** The arrows move between the boxes, and Escape goes back to the text. @param {App} app @param {KeyboardEvent} event */
function steer(app, event) {
  const cell = /** @type {HTMLElement} */ (event.target).closest("td");
  const by = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key];
  const removes = ["Backspace", "Delete"].includes(event.key);
  if (!cell || !(by || removes || event.key === "Escape")) return;
  event.preventDefault();
  event.stopPropagation();
  // Not the span that is still selected in the text.
  if (removes) return /** @type {HTMLElement | null} */ (cell.querySelector("[aria-pressed=true]"))?.click();
  if (!by) return app.focusText();
  const row = /** @type {HTMLTableRowElement} */ (cell.parentElement);
  const boxAt = (/** @type {number} */ steps) =>
    cell
      .closest("table")
      ?.rows[row.rowIndex + steps * by[0]]?.cells[cell.cellIndex + steps * by[1]]?.querySelector("button");
  focusBox(boxAt(1) ?? boxAt(2)); // a concept has no box with itself
}

/** @param {{app: App, worksheet: Worksheet, label: Label}} props */
function Grid({ app, worksheet, label }) {
  const { editor } = worksheet;
  const { rows, columns } = axesOf(worksheet, label);
  if (!rows.length || !columns.length)
    return html`<p class="quiet">
      ${_("“{name}” can be marked here once the spans at both its ends have concepts.", { name: label.name })}
    </p>`;
  const [isTentative, { caption }, span] = [tentativeIn(worksheet), purposeOf(worksheet), selectedSpan(editor)];
  const offers = app.linker.offers.filter(({ key }) => key);
  const heading = (/** @type {string} */ id, /** @type {string} */ scope) => {
    const mentions = mentionsByConcept(editor.spans).get(id);
    const key = offers.find(({ spans }) => spans[0].concept === id)?.key;
    return html`<th scope=${scope} class=${classes({ current: span && mentions?.includes(span) })}>
      ${key && html`<kbd class="badge">${key}</kbd>`}
      <bdi title=${conceptName(editor, id)}
        >${shortened(conceptName(editor, id), 32) || html`<i>${_("not mentioned")}</i>`}</bdi
      >
      <small>${shortened(id, 24)}</small>
    </th>`;
  };
  let boxes = 0;
  const box = (/** @type {string} */ head, /** @type {string} */ tail) => {
    const link = relationToday(editor.labels, { label: label.id, head, tail });
    const held = twinOf(editor, link, "relation");
    const toggle = (/** @type {MouseEvent} */ { detail: clicks }) => {
      app.session.run(held ? "unlink" : "link", held ?? link, clicks ? "pointer" : "keys");
      if (clicks) app.focusText();
    };
    const tentative = held && isTentative(held);
    return html`<button
      class=${classes({ tentative, selected: relationKey(link) === editor.selection.key })}
      tabindex=${boxes++ ? -1 : 0}
      aria-pressed=${!!held}
      disabled=${app.locked}
      aria-label=${sentenceOf(editor, link) + (tentative ? ` (${_("suggested")})` : "")}
      onClick=${toggle}
    >
      ${held && `✓ ${caption?.(held, worksheet) ?? ""}`}
    </button>`;
  };
  return html`<table class="c-${label.colour}" aria-label=${label.name}>
    <thead>
      <tr>
        <th class="label-name">${verbOf(label)} ${label.directed === false ? "↔" : "→"}</th>
        ${columns.map((id) => heading(id, "col"))}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (head) =>
          html`<tr key=${head}>
            ${heading(head, "row")}${columns.map((tail) => html`<td>${head !== tail && box(head, tail)}</td>`)}
          </tr>`,
      )}
    </tbody>
  </table>`;
}

/** Afterwards, since the focus also moves while the page is being drawn. @param {App} app */
const noteFocus = (app) =>
  setTimeout(() => {
    const inGrid = !!document.activeElement?.closest(".grids");
    if (inGrid !== !!app.view.inGrid) app.set({ inGrid });
  });

/** The labels that link concepts. @param {App} app */
export const gridLabels = (app) => app.linker.labels.filter(({ between }) => between === "concepts");

/** Opens the grid, and puts the focus on its first box. */
export function enterGrid() {
  document.querySelector(".concept-grid")?.setAttribute("open", "");
  focusBox(/** @type {HTMLElement | null} */ (document.querySelector(".concept-grid td button")));
}

/** @param {{app: App, worksheet: Worksheet}} props */
export function ConceptGrids({ app, worksheet }) {
  const labels = gridLabels(app);
  if (!labels.length) return null;
  return html`<details
    class="concept-grid"
    open=${HAS_ROOM}
    onKeyDown=${(/** @type {KeyboardEvent} */ event) => steer(app, event)}
  >
    <summary onMouseDown=${(/** @type {Event} */ event) => event.preventDefault()}>
      ${_("Links between concepts")}
    </summary>
    <div class="grids" onFocusIn=${() => noteFocus(app)} onFocusOut=${() => noteFocus(app)}>
      ${labels.map((label) => html`<${Grid} app=${app} worksheet=${worksheet} label=${label} />`)}
    </div>
  </details>`;
}
