// The two places where a pointer picks a label: the list at the side, and the menu beside the selection.

/** @import { App } from "../app.js" */
/** @import { Label } from "../types.js" */
import { Component } from "preact";
import { selectedSpan, spanWithKey } from "../editor/selection.js";
import { quoteOf } from "../text/spans.js";
import { _, classes, html, keys, shortened } from "./html.js";

/** Spans carry the short name, so it leads where the name does not hold it, as in another language. @param {Label} label */
const namesOf = ({ name, short }) =>
  !short || name.toLowerCase().includes(short.toLowerCase()) ? [name] : [short, name];

/** Its name, after its short name where that says something else. @param {Label} label */
export const fullName = (label) => namesOf(label).join(" · ");

/** @param {{app: App, label: Label, names: string[]}} props */
function LabelButton({ app, label, names: [name, other] }) {
  const { worksheet } = app.session;
  const current = worksheet && selectedSpan(worksheet.editor)?.label === label.id;
  return html`<button
    class="label-button c-${label.colour} ${classes({ current })}"
    aria-pressed=${app.view.pen === label.id}
    title=${[label.name, label.definition].filter(Boolean).join("\n")}
    onClick=${() => (app.chooseLabel(label.id, "pointer"), app.focusText())}
  >
    <kbd class=${classes({ none: !label.key })}>${label.key}</kbd
    ><span>${name}${other && html` <small>${other}</small>`}</span>
  </button>`;
}

/** The list of labels at the side. @param {{app: App}} props */
export function Palette({ app }) {
  return html`<section class="palette" aria-labelledby="labels-title">
    <h2 id="labels-title">${_("Labels")}</h2>
    ${app.session.overview.labels.map((label) => html`<${LabelButton} app=${app} label=${label} names=${namesOf(label)} />`)}
    <button class="label-button find" onClick=${() => app.set({ dialog: "find" })}>
      <kbd>/</kbd><span>${_("Find by name")}</span>
    </button>
  </section>`;
}

/** The labels beside the selection. @extends {Component<{app: App}>} */
export class Menu extends Component {
  componentDidMount() {
    const menu = /** @type {HTMLElement} */ (this.base);
    const mark = [...document.querySelectorAll(".mark.selected")].at(-1)?.getBoundingClientRect();
    if (!mark) return;
    const below = mark.bottom + 26;
    menu.style.left = `${Math.max(8, Math.min(mark.left - 12, innerWidth - menu.offsetWidth - 8))}px`;
    menu.style.top = `${below + menu.offsetHeight < innerHeight ? below : Math.max(8, mark.top - menu.offsetHeight - 12)}px`;
  }

  /** @param {{app: App}} props */
  render({ app }) {
    const { session } = app;
    const editor = session.worksheet?.editor;
    const earlier = editor && !editor.selection.key && spanWithKey(editor.spans, editor.recent);
    const act = (/** @type {"remove" | "addFragment"} */ name) => () => (
      app.set({ menu: false }),
      session.run(name),
      app.focusText()
    );
    return html`<div class="label-menu" role="group" aria-label=${_("Choose a label")}>
      <div class="grid">
        ${session.overview.labels.map((label) => html`<${LabelButton} app=${app} label=${label} names=${[label.short || label.name]} />`)}
      </div>
      ${editor?.selection.key && html`<button class="wide" onClick=${act("remove")}>${keys("⌫")} ${_("Remove")}</button>`}
      ${
        earlier &&
        html`<button class="wide" onClick=${act("addFragment")}>
          ${keys("+")} ${_("Join to “{quote}”", { quote: shortened(quoteOf(editor.text, earlier), 30) })}
        </button>`
      }
    </div>`;
  }
}

/** A label's name, definition and examples. @param {{label: Label}} props */
export function Meaning({ label }) {
  return html`<p class="label-name c-${label.colour}">${fullName(label)}</p>
    ${label.definition && html`<p class="quiet">${label.definition}</p>`}
    ${label.examples && html`<p class="examples">${label.examples.map((example) => html`<span>${example}</span> `)}</p>`}`;
}
