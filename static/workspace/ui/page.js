// The whole page: which parts it has, and in what order.

/** @import { App } from "../app.js" */
import { Find } from "../dialogs/find.js";
import { Guidelines } from "../dialogs/guidelines.js";
import { Keys } from "../dialogs/keys.js";
import { Ask, Note, Skip } from "../dialogs/notes.js";
import { Search } from "../dialogs/search.js";
import { repetition } from "../editor/repeat.js";
import { selectedQuote, selectedSpan } from "../editor/selection.js";
import { Aside } from "./aside.js";
import { Desk } from "./desk.js";
import { Alerts, Header } from "./header.js";
import { html, shortened } from "./html.js";
import { Menu, Palette } from "./labels.js";
import { Tour, TourOffer } from "./tour.js";

const DIALOGS = { find: Find, keys: Keys, guidelines: Guidelines, search: Search, skip: Skip, note: Note, ask: Ask };

/** What a screen reader says about the selection. @param {App} app */
function spoken({ session: { worksheet, labels } }) {
  const label = worksheet && labels.get(selectedSpan(worksheet.editor)?.label ?? "");
  return [shortened(selectedQuote(worksheet), 300), label?.name].filter(Boolean).join(": ");
}

/** The desk keeps Tab for itself. It comes first, so that after Escape, Tab passes through all the rest. @param {{app: App}} props */
export function Page({ app }) {
  const { worksheet } = app.session;
  const { dialog, menu, tourStep } = app.view;
  const echoes = worksheet ? repetition(worksheet.editor).mentions : [];
  return html`<main class="room">
      <${Desk} key=${tourStep === undefined ? "work" : "tour"} app=${app} echoes=${echoes}><${Tour} app=${app} /><//>
      <${Aside} app=${app}><${TourOffer} app=${app} /><//>
      <${Palette} app=${app} />
      ${menu && html`<${Menu} app=${app} />`}
      <${Alerts} app=${app} mentions=${echoes.length} />
      <p class="visually-hidden" aria-live="polite">${spoken(app)}</p>
    </main>
    <${Header} app=${app} />
    ${dialog && html`<${DIALOGS[dialog]} app=${app} worksheet=${worksheet} />`}`;
}
