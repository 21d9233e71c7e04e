// The frame of the small menus in the text. It stands below its mark if there is room, and else above.

import { Component } from "preact";
import { html } from "./html.js";

/** A menu that floats by a mark in the text. @extends {Component<{beside: string, name: string, children?: unknown}>} */
export class Popover extends Component {
  componentDidMount() {
    const menu = /** @type {HTMLElement} */ (this.base);
    const mark = [...document.querySelectorAll(this.props.beside)].at(-1)?.getBoundingClientRect();
    if (!mark) return;
    const below = mark.bottom + 26;
    menu.style.left = `${Math.max(8, Math.min(mark.left - 12, innerWidth - menu.offsetWidth - 8))}px`;
    menu.style.top = `${below + menu.offsetHeight < innerHeight ? below : Math.max(8, Math.min(mark.top - 12, innerHeight) - menu.offsetHeight)}px`;
  }

  render() {
    return html`<div class="label-menu" role="group" aria-label=${this.props.name}>${this.props.children}</div>`;
  }
}
