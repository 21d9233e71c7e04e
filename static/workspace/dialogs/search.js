// A person's own work in this project, by words, label, or what became of it.

/** @import { App } from "../app.js" */
import { Component } from "preact";
import { selectedQuote } from "../editor/selection.js";
import { shownName } from "../text/scheme.js";
import { _, html } from "../ui/html.js";
import { byKind, fullName } from "../ui/label-words.js";
import { Remote, withQuery } from "../ui/remote.js";
import { Dialog, steer } from "./dialog.js";

/**
 * @typedef {object} Hit
 * @property {number} id
 * @property {string} url
 * @property {[number, number] | null} place
 * @property {number} batch
 * @property {string} state
 * @property {string[]} categories
 * @property {{text: string, labels: string[]}[]} excerpt
 */

/** @extends {Component<{app: App}, {q: string, label: string, only: string, page?: string, index: number}>} */
export class Search extends Component {
  state = {
    q: selectedQuote(this.props.app.session.worksheet).slice(0, 100),
    label: "",
    only: "",
    page: undefined,
    index: 0,
  };

  /** @param {Hit} hit @param {number} index */
  #hit({ id, url, place, batch, state, excerpt, categories }, index) {
    const { app } = this.props;
    const { labels } = app.work;
    const go = (/** @type {Event} */ event) => app.follow(event, id, place);
    const status = { finished: _("Finished"), skipped: _("Skipped") }[state] ?? _("Not finished");
    const facts = [_("Batch {number}", { number: batch }), status, ...categories.map((one) => labels.get(one)?.name)];
    return html`<a class="option ${index === this.state.index ? "current" : ""}" href=${url} onClick=${go}>
      <span dir="auto">
        ${excerpt.map(({ text, labels: ids }) => {
          const known = ids.flatMap((label) => labels.get(label) ?? []);
          return known.length
            ? html`<mark class="c-${known[0].colour}">${text} <b>${known.map(shownName).join(", ")}</b></mark>`
            : text;
        })}
      </span>
      <small>${facts.join(" · ")}</small>
    </a>`;
  }

  /** @param {{results: Hit[], next: string | null, previous: string | null}} page */
  #hits({ results, next, previous }) {
    const turn = (/** @type {string | null} */ page, /** @type {string} */ words) =>
      page && html`<button onClick=${() => this.setState({ page: new URL(page).search, index: 0 })}>${words}</button>`;
    return html`${results.map((hit, index) => this.#hit(hit, index))}
      ${!results.length && html`<p class="quiet">${_("Nothing in your work matches.")}</p>`}
      <p class="ways">${turn(previous, _("Newer"))} ${turn(next, _("Older"))}</p>`;
  }

  /** @param {{app: App}} props */
  render({ app }) {
    const { q, label, only, page, index } = this.state;
    const [{ urls }, { labels }] = [app.work.start, app.work.overview];
    const setter =
      (/** @type {"q" | "label" | "only"} */ name) =>
      (/** @type {{target: HTMLInputElement}} */ { target }) =>
        this.setState({ [name]: target.value, page: undefined, index: 0 });
    return html`<${Dialog} app=${app} title=${_("Search my work")} wide>
      <div class="filters">
        <input
          aria-label=${_("Words in the text")}
          placeholder=${_("Words in the text")}
          maxlength="200"
          value=${q}
          onInput=${setter("q")}
          onKeyDown=${(/** @type {KeyboardEvent} */ event) => steer(event, index, (next) => this.setState({ index: next }))}
        />
        <select aria-label=${_("Label")} value=${label} onChange=${setter("label")}>
          <option value="">${_("Any label")}</option>
          ${byKind(labels).map((kind, _index, kinds) => {
            const options = kind.labels.map((one) => html`<option value=${one.id}>${fullName(one)}</option>`);
            return kinds.length > 1 ? html`<optgroup label=${kind.title}>${options}</optgroup>` : options;
          })}
        </select>
        <select aria-label=${_("Show")} value=${only} onChange=${setter("only")}>
          <option value="">${_("All documents")}</option>
          <option value="skipped">${_("Skipped")}</option>
          <option value="asked">${_("With a question")}</option>
        </select>
      </div>
      <div class="options">
        <${Remote} url=${page ? urls.work + page : withQuery(urls.work, { q, label, only })} delay=${q ? 150 : 0}
          >${(/** @type {any} */ found) => this.#hits(found)}<//
        >
      </div>
    <//>`;
  }
}
