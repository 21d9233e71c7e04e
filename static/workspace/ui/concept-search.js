// Finding a concept by typing. It answers at each key, and an earlier answer never replaces a later one.

/** @import { ComponentChildren } from "preact" */
/** @import { App } from "../app.js" */
/** @import { Trouble } from "../candidates.js" */
/** @import { Option } from "../concept-picker.js" */
/** @import { Span } from "../types.js" */
import { Component } from "preact";
import { learnCandidates, troubleOf } from "../candidates.js";
import { ownConcepts } from "../concept-picker.js";
import { call } from "../saving/http.js";
import { NO_CONCEPT } from "../text/concept-names.js";
import { folded } from "../text/words.js";
import { ConceptOption, Unavailable } from "./concept-options.js";
import { _, html } from "./html.js";
import { MAX_PHRASE } from "./lookups.js";
import { withQuery } from "./remote.js";

const [PREPARING_MS, MOST_OWN] = [2000, 3];
/** Words that are only misspelt must not become an id. */
const LIKE_AN_ID = /^(?=.*[\d:])\S+$/;

/** The search gives any id back, and names it only if the vocabulary has it. @param {Option} option */
const isNameless = ({ id, name }) =>
  id !== NO_CONCEPT && (!name || id.split("|").some((one) => name.split(" + ").includes(one)));

/**
 * @typedef {{app: App, span: Span, quote: string, children?: ComponentChildren}} Props the children show while nothing is typed
 * @typedef {{query?: string, index: number, answered?: string, results: Option[], trouble?: Trouble}} State
 * @extends {Component<Props, State>}
 */
export class ConceptSearch extends Component {
  /** @type {State} */
  state = { index: 0, results: [] };
  #asked = 0;
  #shown = 0;
  #timer = 0;
  /** An Enter that came before the answer to what was typed. @type {{adds: boolean} | undefined} */
  #entered;

  componentWillUnmount() {
    this.#forget();
  }

  #forget() {
    clearTimeout(this.#timer);
    this.#shown = ++this.#asked;
    this.#entered = undefined;
  }

  /** @param {string | undefined} query */
  #type(query) {
    this.#entered = undefined;
    this.setState({ query, index: 0 });
    if (query?.trim()) return void this.#ask(query);
    this.#forget();
    this.setState({ results: [], answered: query, trouble: undefined });
  }

  /** @param {string} query */
  async #ask(query) {
    const { app, span, quote } = this.props;
    const { worksheet } = app.session;
    const ranking = worksheet && query === quote ? app.concepts.candidates.onRequest(worksheet, span) : [];
    const number = ++this.#asked;
    clearTimeout(this.#timer);
    const reply = await call(withQuery(app.session.start.urls.conceptSearch, { q: query, label: span.label })).then(
      ({ results, preparing }) => ({ results, trouble: preparing ? /** @type {const} */ ("preparing") : undefined }),
      (error) => ({ results: [], trouble: troubleOf(error) }),
    );
    const ranked = await ranking;
    reply.results = [
      ...ranked,
      ...reply.results.filter((/** @type {Option} */ { id }) => !ranked.some((one) => one.id === id)),
    ];
    if (number <= this.#shown) return;
    this.#shown = number;
    learnCandidates(reply.results);
    const latest = number === this.#asked;
    if (latest && reply.trouble === "preparing") this.#timer = setTimeout(() => this.#ask(query), PREPARING_MS);
    this.setState({ ...reply, answered: query }, () => latest && this.#entered && this.#enter(this.#entered.adds));
  }

  /** What was found, then the document's own concepts that fit, then the typed text if it may be an id. @returns {Option[]} */
  get #options() {
    const [{ app, span }, { query = "", results, answered, trouble }] = [this.props, this.state];
    const [typed, editor] = [query.trim(), app.session.worksheet?.editor];
    const own = (editor ? ownConcepts(editor, span) : [])
      .filter(
        ({ id, name }) => folded(`${name} ${id}`).includes(folded(typed)) && !results.some((one) => one.id === id),
      )
      .slice(0, typed ? MOST_OWN : undefined);
    const found = [...results, ...own];
    const known = found.some(({ id }) => id.toLowerCase().endsWith(typed.toLowerCase()));
    const asId = LIKE_AN_ID.test(typed) && !known ? [{ id: typed, name: "", reason: _("Use this as the id") }] : [];
    // Only the server's answer to these very letters can tell.
    const searched = answered === query && !trouble && app.session.labels.get(span.label)?.vocabularies?.length;
    const reason = _("Not in this label's vocabulary. Use it anyway");
    return [...found, ...asId].map((one) => (searched && isNameless(one) ? { ...one, reason, foreign: true } : one));
  }

  /** @param {boolean} adds */
  #enter(adds) {
    const [{ app }, { query, answered, index }] = [this.props, this.state];
    this.#entered = answered === query || index > 0 ? undefined : { adds };
    const option = this.#options[index];
    if (this.#entered || !option) return;
    app.focusText();
    app.concepts[adds ? "toggle" : "choose"](option.id, "keys");
    // A quick Enter comes before its option can be read.
    if (option.foreign) app.set({ notice: _("{id} is not in this label's vocabulary.", { id: option.id }) });
  }

  /** @param {KeyboardEvent} event */
  #steer(event) {
    event.stopPropagation();
    if (event.isComposing) return;
    const [by, count] = [{ ArrowDown: 1, ArrowUp: -1 }[event.key], this.#options.length];
    if (by) event.preventDefault();
    if (by && count)
      this.setState(
        ({ index }) => ({ index: (index + by + count) % count }),
        () => document.querySelector(".candidate.current")?.scrollIntoView({ block: "nearest" }),
      );
    if (event.key === "Enter") this.setState({}, () => this.#enter(event.shiftKey));
    if (event.key === "Escape") this.props.app.focusText();
  }

  /** @param {Props} props */
  render({ app, span, quote, children }) {
    const { query, answered, index, trouble } = this.state;
    const options = query === undefined ? [] : this.#options;
    const name = app.concepts.span ? _("Search by name or id") : _("Search the dictionaries");
    const open = (/** @type {{target: HTMLInputElement}} */ { target }) => {
      this.#type((target.value = [...quote].slice(0, MAX_PHRASE).join("")));
      target.select();
    };
    const found = html`<div class="concepts" onMouseDown=${(/** @type {Event} */ event) => event.preventDefault()}>
      ${trouble && html`<${Unavailable} trouble=${trouble} retry=${() => this.#type(query)} />`}
      ${
        options.length
          ? html`<div id="concepts-found" role="listbox" aria-label=${_("Concepts")}>
                ${options.map((option, at) => html`<${ConceptOption} app=${app} span=${span} option=${option} current=${at === index} id="concept-${at}" />`)}
              </div>
              <p class="quiet">${_("Enter chooses. Shift+Enter adds a further one.")}</p>`
          : answered !== query
            ? html`<p class="quiet busy">${_("Loading…")}</p>`
            : !trouble && query?.trim() && html`<p class="quiet" role="status">${_("Nothing like that was found.")}</p>`
      }
    </div>`;
    return html`<input
        type="search"
        role="combobox"
        autocomplete="off"
        maxlength=${MAX_PHRASE}
        aria-label=${name}
        aria-expanded=${options.length > 0}
        aria-controls="concepts-found"
        aria-activedescendant=${options[index] && `concept-${index}`}
        placeholder=${name}
        value=${query ?? ""}
        onFocus=${open}
        onBlur=${() => this.#type(undefined)}
        onInput=${(/** @type {{target: HTMLInputElement}} */ { target }) => this.#type(target.value)}
        onKeyDown=${(/** @type {KeyboardEvent} */ event) => this.#steer(event)}
      />${query === undefined ? children : found}`;
  }
}
