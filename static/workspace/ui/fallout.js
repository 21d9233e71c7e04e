// Tells what the last change did besides what was asked for, and offers to undo it.

/** @import { App } from "../app.js" */
/** @import { Span, Worksheet } from "../types.js" */
import { purposeOf } from "../purposes/index.js";
import { ALONE_KEY } from "../concept-picker.js";
import { conceptName } from "../text/concepts.js";
import { keyOf, quoteOf, same } from "../text/spans.js";
import { conceptText } from "./concept-options.js";
import { _, attributeText, html, keys, ngettext, shortened } from "./html.js";
import { sentenceOf } from "./link-words.js";
import { tentativeIn } from "./tentative.js";

const MOST_NAMED = 3;

/** @param {string[]} phrases */
function listed(phrases) {
  const distinct = [...new Set(phrases)];
  return distinct.slice(0, MOST_NAMED).join(", ") + (distinct.length > MOST_NAMED ? ", …" : "");
}

/** @param {string} words */
const inQuotes = (words) => _("“{words}”", { words: shortened(words, 30) });

/** Replacing an untouched suggestion is the everyday way to correct it, and needs no word. @param {Worksheet} worksheet @param {Span[]} spans */
function ownAmong(worksheet, spans) {
  if (!spans.length) return spans;
  const [tentative, shown] = [
    tentativeIn(worksheet),
    new Map(worksheet.shown.spans.map((span) => [keyOf(span), span])),
  ];
  return spans.filter((span) => {
    const offered = shown.get(keyOf(span));
    return !(offered && same(offered, span) && tentative(span));
  });
}

/** @param {{app: App}} props */
export function FalloutNotice({ app }) {
  const { worksheet } = app.session;
  if (!worksheet?.editor.fallout) return null;
  const { text, fallout } = worksheet.editor;
  const spans = listed(ownAmong(worksheet, fallout.replaced).map((span) => inQuotes(quoteOf(text, span))));
  const cleared = listed(
    fallout.cleared.map(([name, value]) => `${attributeText(name)} ${inQuotes(attributeText(value))}`),
  );
  const names = listed(fallout.clearedConcepts.map((concept) => inQuotes(conceptText(concept))));
  const before = { ...worksheet.editor, spans: fallout.former };
  const doubtful = listed(fallout.doubtful.map((value) => inQuotes(conceptName(before, value) || value)));
  const all = { ...worksheet.editor, spans: [...worksheet.editor.spans, ...fallout.former] };
  const unlinked = fallout.unlinked.filter((link) => !purposeOf(worksheet).livesOn?.(link, worksheet));
  const links = listed(unlinked.map((link) => _("“{words}”", { words: sentenceOf(all, link) })));
  const { settled } = fallout;
  const sentences = [
    settled &&
      settled.count > 1 &&
      ngettext(
        "{count} mention of “{quote}” is now {name}.",
        "{count} mentions of “{quote}” are now {name}.",
        settled.count,
        {
          quote: shortened(quoteOf(text, settled.span), 30),
          name: inQuotes(settled.choice.concept ? conceptText(settled.choice.concept) : _("no concept")),
        },
      ),
    spans && _("This replaced what you had marked: {spans}.", { spans }),
    names && _("This cleared a concept that was for the old label: {names}.", { names }),
    links &&
      ngettext("This removed a link: {links}.", "This removed {count} links: {links}.", unlinked.length, {
        links,
      }),
    cleared && _("This cleared {values}.", { values: cleared }),
    doubtful && _("Check that this still fits the new words: {values}.", { values: doubtful }),
  ].filter(Boolean);
  if (!sentences.length) return null;
  const undo = () => {
    for (let step = 0; step < fallout.steps; step++) app.session.run("undo");
  };
  return html`<div class="alert plain" role="status">
    <p>${sentences.join(" ")}</p>
    ${app.concepts.canKeepAlone && html`<button onClick=${() => (app.concepts.keepAlone("pointer"), app.focusText())}>${keys(ALONE_KEY)} ${_("Only this one")}</button>`}
    <button onClick=${() => (app.together(undo), app.focusText())}>${_("Undo")}</button>
    <button onClick=${() => (app.session.run("dismissFallout"), app.focusText())}>${_("Close")}</button>
  </div>`;
}
