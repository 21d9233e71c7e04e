// The whole page: which parts it has, and in what order.

/** @import { App } from "../app.js" */
import { Find } from "../dialogs/find.js";
import { Guidelines } from "../dialogs/guidelines.js";
import { Keys } from "../dialogs/keys.js";
import { Ask, Note, Skip } from "../dialogs/notes.js";
import { Search } from "../dialogs/search.js";
import { linksOf } from "../editor/link-ends.js";
import { repetition } from "../editor/repeat.js";
import { selectedAnnotation, selectedQuote } from "../editor/selection.js";
import { isRelation, isSpan } from "../text/annotations.js";
import { groupsOf } from "../text/scheme.js";
import { Alerts } from "./alerts.js";
import { Aside } from "./aside.js";
import { spokenConcept } from "./concept.js";
import { Desk } from "./desk.js";
import { Header } from "./header.js";
import { _, html, shortened } from "./html.js";
import { fullName } from "./label-words.js";
import { Menu, Palette } from "./labels.js";
import { sentenceOf } from "./link-words.js";
import { LinkMenu, spokenOffers } from "./linking.js";
import { tentativeIn } from "./tentative.js";
import { Tour, TourOffer } from "./tour.js";

const DIALOGS = { find: Find, keys: Keys, guidelines: Guidelines, search: Search, skip: Skip, note: Note, ask: Ask };

/** What a screen reader says about the selection. @param {App} app */
function spoken(app) {
  const { worksheet, labels } = app.session;
  if (!worksheet) return "";
  if (app.view.linking) return spokenOffers(app, worksheet);
  const { editor } = worksheet;
  const one = selectedAnnotation(editor);
  const label = one && labels.get(one.label);
  const name = label && fullName(label);
  if (one && !isSpan(one)) {
    const words = isRelation(one)
      ? _("Link: {words}", { words: sentenceOf(editor, one) })
      : _("Category: {name}", { name });
    return tentativeIn(worksheet)(one) ? `${words} (${_("suggested")})` : words;
  }
  const concept = one ? spokenConcept(app, worksheet, one) : [];
  const links = one ? linksOf(editor.relations, one).map((link) => sentenceOf(editor, link)) : [];
  return [[shortened(selectedQuote(worksheet), 300), name].filter(Boolean).join(": "), ...concept, ...links].join(". ");
}

/** And about the document's categories, which a key changes whatever is selected. @param {App} app */
function spokenCategories({ session: { worksheet, labels } }) {
  const names = worksheet?.editor.categories.map(({ label }) => labels.get(label)?.name) ?? [];
  return names.length ? `${_("Categories")}: ${names.join(", ")}` : _("No category");
}

/** The desk keeps Tab for itself. It comes first, so that after Escape, Tab passes through all the rest. @param {{app: App}} props */
export function Page({ app }) {
  const { worksheet } = app.session;
  const { dialog, menu, tourStep } = app.view;
  const echoes = worksheet && !app.locked ? repetition(worksheet.editor).mentions : [];
  return html`<main class="room">
      <${Desk} key=${tourStep === undefined ? "work" : "tour"} app=${app} echoes=${echoes}><${Tour} app=${app} /><//>
      <${Aside} app=${app}><${TourOffer} app=${app} /><//>
      <${Palette} app=${app} />
      ${menu && !app.locked && html`<${Menu} app=${app} />`}
      ${app.view.linking?.to && html`<${LinkMenu} key=${app.view.linking.to} app=${app} worksheet=${worksheet} />`}
      <${Alerts} app=${app} mentions=${echoes.length} />
      <p class="visually-hidden" aria-live="polite">${spoken(app)}</p>
      ${groupsOf(app.session.overview.labels).size > 0 && html`<p class="visually-hidden" role="status">${spokenCategories(app)}</p>`}
    </main>
    <${Header} app=${app} />
    ${dialog && html`<${DIALOGS[dialog]} app=${app} worksheet=${worksheet} />`}`;
}
