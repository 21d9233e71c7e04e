// The frame of the small menus in the text. It stands below its mark if there is room, and else above.

import { Component } from "preact";
import { html } from "./html.js";

/** A menu that floats by a mark in the text. @extends {Component<{beside: string, name: string, children?: unknown}>} */
export class Popover extends Component {
  componentDidMount() {
    const menu = /** @type {HTMLElement} */ (this.base);
    const mark = [...document.querySelectorAll(this.props.beside)].at(-1)?.getBoundingClientRect();
    if (!mark) return;
    const [below, above] = [mark.bottom + 26, Math.min(mark.top - 12, innerHeight) - menu.offsetHeight];
    // Where the span's details stand under the text, the menu keeps off them if it can.
    const asideTop = document.querySelector(".aside")?.getBoundingClientRect().top ?? 0;
    const floor = asideTop > mark.top && above >= 8 ? asideTop : innerHeight;
    menu.style.left = `${Math.max(8, Math.min(mark.left - 12, innerWidth - menu.offsetWidth - 8))}px`;
    menu.style.top = `${below + menu.offsetHeight < floor ? below : Math.max(8, above)}px`;
  }

  render() {
    return html`<div class="label-menu" role="group" aria-label=${this.props.name}>${this.props.children}</div>`;
  }
}
