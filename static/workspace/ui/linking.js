// What the page shows while links are being made, and the keys that then apply.

/** @import { App } from "../app.js" */
/** @import { KeyedOffer } from "../linker.js" */
/** @import { Editor, Worksheet } from "../types.js" */
import { selectedQuote } from "../editor/selection.js";
import { LINK_KEYS } from "../linker.js";
import { twinOf } from "../text/annotations.js";
import { keyOf, quoteOf } from "../text/spans.js";
import { _, classes, html, shortened } from "./html.js";
import { sentenceOf } from "./link-words.js";
import { Popover } from "./popover.js";
import { lookOf, statement } from "./statement.js";

const MOST_LISTED = 6;

/** @param {Editor} editor @param {KeyedOffer} offer */
const isMade = (editor, { links }) => links.some((link) => twinOf(editor, link, "relation"));

/** @typedef {Map<string, {key?: string, made?: boolean, asked?: boolean}>} Targets by the key of each span that can be picked */

/** What the text marks while links are being made. @param {App} app @param {Editor} editor @returns {Targets | undefined} */
export function targetsOf({ view: { linking }, linker }, editor) {
  if (!linking) return undefined;
  if (linking.to) return new Map([[keyOf(linking.to), { asked: true }]]);
  return new Map(
    linker.offers.flatMap((offer) => {
      const target = { key: offer.key, made: !!linking.from && isMade(editor, offer) };
      return offer.spans.map((span) => [keyOf(span), target]);
    }),
  );
}

/** What a key does while links are being made, unless it is one that ends that. @param {App} app @param {string} key @returns {(() => void) | undefined} */
export function linkingAction({ linker, view, session }, key) {
  const [choice, offer] = [linker.choices.find((one) => one.key === key), linker.offers.find((one) => one.key === key)];
  if (choice) return () => linker.make(choice.link, "keys");
  if (linker.choices.length && key === "Enter") return () => linker.make(linker.choices[0].link, "keys");
  if (offer && !view.linking?.to) return () => linker.pick(offer.spans[0], "keys");
  if (LINK_KEYS.includes(key))
    return () => (view.linking?.from ? linker.start({ only: view.linking.only, elsewhere: true }) : linker.stop());
  // A slip must not re-label the span that the links start at.
  const isCategory = session.overview.labels.some((label) => label.key === key && label.kind === "category");
  if (/^[a-z\d]$/.test(key) && !isCategory) return () => {};
  return {
    Escape: () => linker.back(),
    Backspace: () => linker.takeBack(),
    Delete: () => linker.takeBack(),
    "+": () => linker.more(),
  }[key];
}

/** @param {App} app @param {Worksheet} worksheet */
function question({ view: { linking } }, worksheet) {
  if (linking?.to) return _("Which link?");
  return linking?.from
    ? _("Link “{quote}” with…", { quote: shortened(selectedQuote(worksheet), 40) })
    : _("Link from which span?");
}

/** An offer as the link that it would make, or by its words if that is still open. @param {App} app @param {KeyedOffer} offer */
const soleLink = (app, { links }) => (app.view.linking?.from && links.length === 1 ? links[0] : undefined);

/** What a screen reader says: the question, and each answer with its key. @param {App} app @param {Worksheet} worksheet */
export function spokenOffers(app, worksheet) {
  const { editor } = worksheet;
  const { choices, offers } = app.linker;
  const answers = choices.length
    ? choices.map(({ key, link }) => `${key}: ${sentenceOf(editor, link)}`)
    : offers
        .filter(({ key }) => key)
        .map((offer) => {
          const link = soleLink(app, offer);
          const words = link ? sentenceOf(editor, link) : shortened(quoteOf(editor.text, offer.spans[0]));
          return `${offer.key}: ${words}${app.view.linking?.from && isMade(editor, offer) ? ` (${_("linked")})` : ""}`;
        });
  return [question(app, worksheet), ...answers].join(". ");
}

/** Beside the text: the likeliest ends, as the sentences that they would make. @param {{app: App, worksheet: Worksheet}} props */
export function LinkingPanel({ app, worksheet }) {
  const { editor } = worksheet;
  const { from, to, pointer } = app.view.linking ?? {};
  const listed = from && !to ? app.linker.offers.filter(({ key }) => key).slice(0, MOST_LISTED) : [];
  return html`<p class="quote">${question(app, worksheet)}</p>
    ${!to && html`<p class="quiet">${pointer ? _("Let go on the other span.") : _("Press the key that stands by it in the text, or click it.")}</p>`}
    ${listed.map((offer) => {
      const [link, [span]] = [soleLink(app, offer), offer.spans];
      const pick = () => (app.together(() => app.linker.pick(span, "pointer")), app.focusText());
      return html`<button
        class="hint offer ${link ? lookOf(editor, link) : ""} ${classes({ made: isMade(editor, offer) })}"
        onClick=${pick}
      >
        <kbd>${offer.key}</kbd
        >${link ? statement(editor, link) : html`<span>${shortened(quoteOf(editor.text, span))} …</span>`}
      </button>`;
    })}`;
}

/** Beside the end that was picked: the labels that fit. @param {{app: App, worksheet: Worksheet}} props */
export const LinkMenu = ({ app, worksheet: { editor } }) =>
  html`<${Popover} beside=".mark.asked-for" name=${_("Which link?")}>
    ${app.linker.choices.map(
      ({ link, key }) =>
        html`<button
          class="label-button ${lookOf(editor, link)}"
          aria-pressed=${!!twinOf(editor, link, "relation")}
          onClick=${() => (app.together(() => app.linker.make(link, "pointer")), app.focusText())}
        >
          <kbd>${key}</kbd>${statement(editor, link)}
        </button>`,
    )}
  <//>`;
