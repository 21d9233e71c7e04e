// Finds a label, or anything else that the page can do, by typing part of its name.

/** @import { App } from "../app.js" */
import { lookupAddress, selectedQuote } from "../ui/aside.js";
import { _, Component, html } from "../ui/html.js";
import { Dialog, steer } from "./dialog.js";

/** @param {string} words */
const folded = (words) => words.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {App} app @returns {{name: string, act: () => void, also?: string, detail?: string, key?: string, colour?: string}[]} */
function optionsOf(app) {
  const { session } = app;
  const quote = selectedQuote(session.sheet);
  const dialog = (/** @type {string} */ name, /** @type {App["view"]["dialog"]} */ which) => ({
    name,
    act: () => app.set({ dialog: which }),
  });
  return [
    ...session.overview.labels.map(({ id, name, short, definition, key, colour }) => {
      return { name, also: short, detail: definition, key, colour, act: () => app.chooseLabel(id, "keys") };
    }),
    ...(quote ? session.start.lookups : []).map((lookup) => ({
      name: _("Look it up in {name}", { name: lookup.name }),
      act: () => (session.lookUp(lookup.name), open(lookupAddress(lookup, quote), "_blank", "noreferrer")),
    })),
    ...(session.sheet && session.start.urls.questions
      ? [dialog(_("Ask the lead"), "ask"), dialog(_("Skip this one"), "skip")]
      : []),
    dialog(_("Guidelines"), "guidelines"),
    dialog(_("Search my work"), "search"),
  ];
}

/** Names that start with the query come first, then those with a word that does, then those that contain it. @param {App} app @param {string} query */
function matches(app, query) {
  const sought = folded(query.trim());
  const rank = (/** @type {{name: string, also?: string}} */ { name, also = "" }) => {
    const all = folded(`${name} ${also}`);
    return [folded(name) === sought, all.startsWith(sought), all.includes(` ${sought}`), all.includes(sought)].indexOf(
      true,
    );
  };
  return optionsOf(app)
    .filter((option) => rank(option) >= 0)
    .sort((one, other) => Number(!one.colour) - Number(!other.colour) || rank(one) - rank(other));
}

/** @extends {Component<{app: App}, {query: string, index: number}>} */
export class Find extends Component {
  state = { query: "", index: 0 };

  /** @param {{app: App}} props */
  render({ app }) {
    const { query, index } = this.state;
    const found = matches(app, query);
    return html`<${Dialog} app=${app} title=${_("Find a label or an action")}>
      <input
        aria-label=${_("Type part of its name")}
        placeholder=${_("Type part of its name")}
        value=${query}
        onInput=${(/** @type {{target: HTMLInputElement}} */ { target }) => this.setState({ query: target.value, index: 0 })}
        onKeyDown=${(/** @type {KeyboardEvent} */ event) => steer(event, index, (next) => this.setState({ index: next }))}
      />
      <div class="options">
        ${found.map(
          ({ name, detail, key, colour, act }, place) =>
            html`<button class="option ${place === index ? "current" : ""}" onClick=${() => (app.closeDialog(), act())}>
              <span class=${colour && `label-name c-${colour}`}>${name}</span>${key && html`<kbd>${key}</kbd>`}
              ${detail && html`<small>${detail}</small>`}
            </button>`,
        )}
        ${!found.length && html`<p class="quiet">${_("Nothing has that name.")}</p>`}
      </div>
    <//>`;
  }
}
