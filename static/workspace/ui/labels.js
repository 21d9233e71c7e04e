// The two places where a pointer picks a label: the list at the side, and the menu beside the selection.

/** @import { App } from "../app.js" */
/** @import { Label } from "../types.js" */
import { selectedAnnotation, selectedLink, spanWithKey } from "../editor/selection.js";
import { LINK_KEYS } from "../linker.js";
import { missingFrom } from "../text/requirements.js";
import { groupsOf, ofKind, shownName } from "../text/scheme.js";
import { quoteOf } from "../text/spans.js";
import { _, classes, html, keys, shortened } from "./html.js";
import { groupRule, namesOf } from "./label-words.js";
import { Popover } from "./popover.js";
import { tentativeIn } from "./tentative.js";

/** @param {{app: App, label: Label, names: string[]}} props */
function LabelButton({ app, label, names: [name, other] }) {
  const { worksheet } = app.session;
  const current = worksheet && selectedAnnotation(worksheet.editor)?.label === label.id;
  const category = worksheet?.editor.categories.find((one) => one.label === label.id);
  const tentative = worksheet && category && tentativeIn(worksheet)(category);
  return html`<button
    class="label-button c-${label.colour} ${classes({ current, tentative })}"
    aria-pressed=${!!category || [app.view.pen, app.view.linking?.only].includes(label.id)}
    title=${[label.name, label.definition].filter(Boolean).join("\n")}
    onClick=${() => (app.chooseLabel(label.id, "pointer"), app.focusText())}
  >
    <kbd class=${classes({ none: !label.key })}>${label.key}</kbd
    ><span>${name}${other && html` <small>${other}</small>`}</span>
  </button>`;
}

/** A group of categories, with what it asks for. @param {{app: App, name: string, labels: Label[]}} props */
function Group({ app, name, labels }) {
  const { worksheet } = app.session;
  const missing = app.view.wanting && worksheet && missingFrom(labels, worksheet.editor).length;
  return html`<div class="group categories ${classes({ missing })}" role="group" aria-label=${name || _("Categories")}>
    <h2>${name || _("Categories")} <small>${groupRule(labels[0])}</small></h2>
    ${buttons(app, labels)}
  </div>`;
}

/** @param {App} app @param {Label[]} labels */
const buttons = (app, labels) =>
  labels.map((label) => html`<${LabelButton} app=${app} label=${label} names=${namesOf(label)} />`);

/** The list of labels at the side. @param {{app: App}} props */
export function Palette({ app }) {
  const { worksheet, overview } = app.session;
  const [ofSpans, ofLinks] = [ofKind(overview.labels, "span"), app.linker.labels];
  const inHand = app.view.linking?.to || (worksheet && selectedLink(worksheet.editor));
  return html`<section class="palette" aria-label=${_("Labels")}>
    ${ofSpans.length > 0 && html`<h2>${_("Labels")}</h2>`} ${buttons(app, ofSpans)}
    ${[...groupsOf(overview.labels)].map(([name, labels]) => html`<${Group} app=${app} name=${name} labels=${labels} />`)}
    ${
      ofLinks.length > 0 &&
      html`<div class="group ${classes({ resting: !inHand })}" role="group" aria-label=${_("Links")}>
        <h2>${_("Links")}</h2>
        ${buttons(app, ofLinks)}
      </div>`
    }
    <button class="label-button find" onClick=${() => app.set({ dialog: "find" })}>
      <kbd>/</kbd><span>${_("Find by name")}</span>
    </button>
  </section>`;
}

/** The labels beside the selection. @param {{app: App}} props */
export function Menu({ app }) {
  const { session } = app;
  const editor = session.worksheet?.editor;
  const earlier = editor && !editor.selection.key && spanWithKey(editor.spans, editor.recent);
  const act = (/** @type {"remove" | "addFragment"} */ name) => () => (
    app.set({ menu: false }),
    session.run(name),
    app.focusText()
  );
  return html`<${Popover} beside=".mark.selected" name=${_("Choose a label")}>
    <div class="grid">
      ${ofKind(session.overview.labels, "span").map((label) => html`<${LabelButton} app=${app} label=${label} names=${[shownName(label)]} />`)}
    </div>
    ${editor?.selection.key && app.linker.labels.length > 0 && html`<button class="wide" onClick=${() => (app.linker.start(), app.focusText())}>${keys(LINK_KEYS[0])} ${_("Link it")}</button>`}
    ${editor?.selection.key && html`<button class="wide" onClick=${act("remove")}>${keys("⌫")} ${_("Remove")}</button>`}
    ${
      earlier &&
      html`<button class="wide" onClick=${act("addFragment")}>
        ${keys("+")} ${_("Join to “{quote}”", { quote: shortened(quoteOf(editor.text, earlier), 30) })}
      </button>`
    }
  <//>`;
}
