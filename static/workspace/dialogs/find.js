// Finds a label, something that the page can do, or words of the text, by typing part of them.

/** @import { App } from "../app.js" */
import { Component } from "preact";
import { onSpan, onWords, selectedQuote } from "../editor/selection.js";
import { likeMentions, takesConcept } from "../text/like-mentions.js";
import { quoteOf } from "../text/spans.js";
import { folded, phrasesLike } from "../text/words.js";
import { enterGrid, gridLabels } from "../ui/concept-grid.js";
import { conceptText } from "../ui/concept-options.js";
import { _, html, shortened } from "../ui/html.js";
import { fullName, kindNames } from "../ui/label-words.js";
import { lookupAddress } from "../ui/lookups.js";
import { Dialog, steer } from "./dialog.js";

const MAX_PLACES = 6;

/** @typedef {{name: string, act: () => void, also?: string, kind?: string, detail?: string, key?: string, colour?: string}} Option */

/** @param {App} app @returns {Option[]} */
function optionsOf(app) {
  const { session } = app;
  const quote = selectedQuote(session.worksheet);
  const dialog = (/** @type {string} */ name, /** @type {App["view"]["dialog"]} */ which) => ({
    name,
    act: () => app.set({ dialog: which }),
  });
  return [
    ...session.overview.labels.map((label) => {
      const { id, short, definition, key, colour } = label;
      return {
        name: fullName(label),
        kind: label.kind && kindNames()[label.kind],
        also: short,
        detail: definition,
        key: label.kind === "relation" ? undefined : key,
        colour,
        act: () => app.chooseLabel(id, "keys"),
      };
    }),
    ...(quote ? session.start.lookups : []).map((lookup) => ({
      name: _("Look it up in {name}", { name: lookup.name }),
      act: () => (session.lookUp(lookup.name), open(lookupAddress(lookup, quote), "_blank", "noreferrer")),
    })),
    ...(session.worksheet && session.start.urls.questions
      ? [dialog(_("Ask the lead"), "ask"), dialog(_("Skip this one"), "skip")]
      : []),
    ...(session.canUnfinish(session.worksheet)
      ? [{ name: _("Mark as unfinished"), act: () => session.unfinish(Number(session.activeId)) }]
      : []),
    ...(gridLabels(app).length ? [{ name: _("Links between concepts"), act: enterGrid }] : []),
    dialog(_("Guidelines"), "guidelines"),
    dialog(_("Search my work"), "search"),
  ];
}

/** The nearest places in the text with those words, from the selection on. @param {App} app @param {string} query @returns {Option[]} */
function placesOf({ session }, query) {
  if (!session.worksheet) return [];
  const { text, selection } = session.worksheet.editor;
  const found = phrasesLike(text, query);
  const passed = found.filter(([start]) => start < selection.end).length;
  return [...found.slice(passed), ...found.slice(0, passed)].slice(0, MAX_PLACES).map(([start, end]) => ({
    name: _("Select “{quote}”", { quote: text.slice(start, end) }),
    detail: `…${text.slice(start - 25, end + 25)}…`,
    act: () => session.run("select", onWords([start, end])),
  }));
}

/** The spans with such words whose label asks for ids, one of each group of like mentions. @param {App} app @param {string} sought @returns {Option[]} */
function mentionsOf({ session }, sought) {
  const editor = sought && session.worksheet?.editor;
  if (!editor) return [];
  return editor.spans
    .filter((span) => takesConcept(editor.labels, span) && likeMentions(editor, span)[0] === span)
    .filter((span) => ` ${folded(quoteOf(editor.text, span))}`.includes(` ${sought}`))
    .slice(0, MAX_PLACES)
    .map((span) => ({
      name: _("Go to the span “{quote}”", { quote: shortened(quoteOf(editor.text, span)) }),
      detail: span.concept ? conceptText(span.concept) : _("no concept"),
      act: () => session.run("select", onSpan(span)),
    }));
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
  const named = optionsOf(app)
    .filter((option) => rank(option) >= 0)
    .sort((one, other) => rank(one) - rank(other));
  const [labels, actions] = [named.filter(({ colour }) => colour), named.filter(({ colour }) => !colour)];
  // A label that only has the letters somewhere inside it gives way to a word that starts with them.
  const [likely, unlikely] = [labels.filter((label) => rank(label) < 3), labels.filter((label) => rank(label) === 3)];
  return [...likely, ...mentionsOf(app, sought), ...placesOf(app, query), ...unlikely, ...actions];
}

/** @extends {Component<{app: App}, {query: string, index: number}>} */
export class Find extends Component {
  state = { query: "", index: 0 };

  /** @param {{app: App}} props */
  render({ app }) {
    const { query, index } = this.state;
    const found = matches(app, query);
    return html`<${Dialog} app=${app} title=${_("Find a label, a word or an action")}>
      <input
        aria-label=${_("Type its first letters")}
        placeholder=${_("Type its first letters")}
        value=${query}
        onInput=${(/** @type {{target: HTMLInputElement}} */ { target }) => this.setState({ query: target.value, index: 0 })}
        onKeyDown=${(/** @type {KeyboardEvent} */ event) => steer(event, index, (next) => this.setState({ index: next }))}
      />
      <div class="options">
        ${found.map(
          ({ name, kind, detail, key, colour, act }, place) =>
            html`<button class="option ${place === index ? "current" : ""}" onClick=${() => (app.closeDialog(), act())}>
              <span class=${colour && `label-name c-${colour}`}
                >${name}${kind && html` <span class="quiet">· ${kind}</span>`}</span
              >${key && html`<kbd>${key}</kbd>`} ${detail && html`<small>${detail}</small>`}
            </button>`,
        )}
        ${!found.length && html`<p class="quiet">${_("Nothing matches.")}</p>`}
      </div>
    <//>`;
  }
}
