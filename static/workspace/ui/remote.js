// Something fetched from the server, with its busy and error states.

/** @import { ComponentChildren } from "preact" */
import { Component } from "preact";
import { call } from "../saving/http.js";
import { _, html } from "./html.js";

/** @param {string} url @param {Record<string, string | number>} query */
export const withQuery = (url, query) => `${url}?${new URLSearchParams(/** @type {Record<string, string>} */ (query))}`;

/** What to tell the person about a request that failed. @param {{detail?: string, status?: number}} error */
export function complaint({ detail, status }) {
  if (!status) return _("The server could not be reached. Try again.");
  if (status === 401) return _("You are signed out, or signed in as someone else.");
  // A field's own error is worded for programs.
  return detail ?? _("That did not work. Reload the page, and try again.");
}

/**
 * Waits `delay` first, so that nothing is asked for what a person only passes over.
 * @typedef {{url: string, delay?: number, children: (data: any) => ComponentChildren}} Props
 * @extends {Component<Props, {url?: string, data?: unknown, failed?: boolean}>}
 */
export class Remote extends Component {
  #timer = 0;

  componentDidMount() {
    this.#load();
  }

  /** @param {Props} before */
  componentDidUpdate(before) {
    if (before.url !== this.props.url) this.#load();
  }

  componentWillUnmount() {
    clearTimeout(this.#timer);
  }

  #load() {
    const { url, delay = 0 } = this.props;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(async () => {
      const data = await call(url).catch(() => undefined);
      if (url === this.props.url) this.setState({ url, data, failed: data === undefined });
    }, delay);
  }

  render() {
    if (this.state.url !== this.props.url) return html`<p class="quiet busy">${_("Loading…")}</p>`;
    if (!this.state.failed) return this.props.children(this.state.data);
    return html`<p class="quiet">
      ${_("This could not be loaded.")}${" "}
      <button type="button" class="link" onClick=${() => this.#load()}>${_("Try again")}</button>
    </p>`;
  }
}
