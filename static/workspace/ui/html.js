// Templates and translation for every part of the page.

import htm from "htm";
import { h } from "preact";
import { translatedReason } from "./reasons.js";

export const html = htm.bind(h);

/** @type {Record<string, string | string[]>} */
const catalog = JSON.parse(globalThis.document?.getElementById("catalog")?.textContent ?? "{}");

/** @param {string} message @param {Record<string, unknown>} values */
const filled = (message, values) => message.replace(/\{(\w+)\}/g, (_match, name) => String(values[name]));

/** The message in the reader's language, with each {name} filled in. @param {string} message @param {Record<string, unknown>} [values] */
export const _ = (message, values = {}) => filled(String(catalog[message] ?? message), values);

/** The singular or the plural message, with {count} filled in. @param {string} one @param {string} many @param {number} count @param {Record<string, unknown>} [values] */
export const ngettext = (one, many, count, values = {}) =>
  filled((catalog[one] ?? [one, many])[count === 1 ? 0 : 1], { count, ...values });

/** Why a span was suggested, in the reader's language. @param {string} reason */
export const reasonText = (reason) => translatedReason(reason, catalog);

/** The reason, or else the source. @param {{reason?: string, source?: string}} suggestion */
export const whySuggested = ({ reason, source }) =>
  reason ? reasonText(reason) : source ? _("Suggested by {source}.", { source }) : _("It was suggested.");

/** An attribute's name or value as it is shown: the presets' are translated. @param {string} word */
export const attributeText = (word) => String(catalog[`attribute\x04${word}`] ?? word);

/** The names of the classes whose condition holds. @param {Record<string, unknown>} conditions */
export const classes = (conditions) =>
  Object.keys(conditions)
    .filter((name) => conditions[name])
    .join(" ");

/** Cut to a length, with an ellipsis. @param {string} phrase */
export const shortened = (phrase, length = 60) => {
  const characters = [...phrase.slice(0, length * 2 + 1)];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : phrase;
};

const MAC = /Mac|iPhone|iPad/.test(globalThis.navigator?.platform ?? "");

/** Keys to press together, apart by spaces. @param {string} names */
export const keys = (names) =>
  html`<span class="keys"
    >${names.split(" ").map((name) => html`<kbd class=${name === "'" ? "small-sign" : undefined}>${MAC ? name.replace("Ctrl", "⌘").replace("Alt", "⌥") : name}</kbd>`)}</span
  >`;
