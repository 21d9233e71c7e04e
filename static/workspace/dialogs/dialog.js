// A modal dialog over the workspace.

/** @import { App } from "../app.js" */
import { Component } from "preact";
import { _, html } from "../ui/html.js";

/** @extends {Component<{app: App, title: string, wide?: boolean, onLeave?: () => void, children?: unknown}>} */
export class Dialog extends Component {
  componentDidMount() {
    const dialog = /** @type {HTMLDialogElement} */ (this.base);
    dialog.showModal();
    /** @type {HTMLElement} */ (dialog.querySelector("input, textarea") ?? dialog.querySelector(".contents")).focus();
  }

  /** @param {Dialog["props"]} props */
  render({ app, title, wide, onLeave, children }) {
    const close = () => (onLeave?.(), app.closeDialog());
    // The second half of a double click on the button that opened it is no wish to close it.
    const outside = (/** @type {MouseEvent} */ event) =>
      event.target === this.base && (event.preventDefault(), event.detail < 2 && close());
    return html`<dialog
      class="${wide ? "wide" : ""}"
      aria-label=${title}
      onCancel=${close}
      onClose=${close}
      onKeyDown=${(/** @type {KeyboardEvent} */ event) => (event.stopPropagation(), event.key === "Escape" && (event.preventDefault(), close()))}
      onMouseDown=${outside}
    >
      <div class="title">
        <h2>${title}</h2>
        <button class="shut" aria-label=${_("Close")} onClick=${close}>×</button>
      </div>
      <div class="contents" tabindex="0">${children}</div>
    </dialog>`;
  }
}

/**
 * A list under a search field, steered by the arrows. Enter clicks the current option.
 * @param {KeyboardEvent} event @param {number} index @param {(index: number) => void} moveTo
 */
export function steer(event, index, moveTo) {
  const options = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("dialog .option"));
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing || !options.length || (!by && event.key !== "Enter")) return;
  event.preventDefault();
  if (!by) return options[index]?.click();
  const next = (index + by + options.length) % options.length;
  options[next].scrollIntoView({ block: "nearest" });
  moveTo(next);
}
