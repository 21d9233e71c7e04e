// The keys that apply just now. Those gestures that a pointer cannot make on the text itself are buttons.

/** @import { App } from "../app.js" */
/** @import { Worksheet } from "../types.js" */
import { NEXT_KEY } from "../concept-picker.js";
import { linksOf } from "../editor/link-ends.js";
import { selectedSpan } from "../editor/selection.js";
import { LINK_KEYS } from "../linker.js";
import { purposeOf, wordsFor } from "../purposes/index.js";
import { _, html, keys } from "./html.js";

/** @param {App} app @returns {(names: string, words: string, act?: () => void) => unknown} */
const hinting = (app) => (names, words, act) =>
  act
    ? html`<button class="hint" onClick=${() => (app.focusText(), app.set({ following: true, notice: "" }), act())}>
        ${names && keys(names)}<span>${words}</span>
      </button>`
    : html`<p class="hint">${keys(names)}<span>${words}</span></p>`;

/** Whether the work is to keep or remove each annotation in turn. @param {Worksheet} worksheet */
const decides = (worksheet) => !!purposeOf(worksheet).stops;

/** What a person must always find. It stays on the screen, however much stands above it. @param {{app: App, worksheet: Worksheet}} props */
export function Actions({ app, worksheet }) {
  const [{ editor }, { skip = _("Skip this one") }, hint] = [worksheet, wordsFor(worksheet), hinting(app)];
  const { session, locked, view } = app;
  const [edits, { key }] = [!locked && !view.inGrid && !view.linking, editor.selection];
  return html`<div class="at-hand">
    ${view.linking && hint("Esc", _("Stop linking"), () => app.linker.stop())}
    ${edits && key && decides(worksheet) && hint(_("Space"), _("Keep"), () => app.keep("pointer"))}
    ${edits && key && hint("⌫", _("Remove"), () => app.remove("pointer"))}
    ${
      session.justLeft === null
        ? !locked && editor.done.length > 0 && hint("Ctrl Z", _("Undo"), () => app.undo("pointer"))
        : hint("Ctrl Z", _("Reopen the last document"), () => app.undo("pointer"))
    }
    ${edits && !key && skip && hint("⇧ ⏎", skip, () => app.set({ dialog: "skip" }))}
    ${session.start.urls.questions && !view.linking && hint("", _("Ask the lead"), () => app.set({ dialog: "ask" }))}
  </div>`;
}

/** @param {{app: App, worksheet: Worksheet}} props */
export function Hints({ app, worksheet }) {
  const [{ editor }, { session, linker }, hint] = [worksheet, app, hinting(app)];
  const [{ key, start, end }, { linking }, [linkKey]] = [editor.selection, app.view, LINK_KEYS];
  const span = selectedSpan(editor);
  const canLink = linker.labels.length > 0;
  const whileLinking = () => [
    linking?.from && hint(linkKey, _("Link from another span"), () => linker.start({ elsewhere: true })),
    linking?.from && hint("⌫", _("Take back the last link")),
    !linking?.pointer &&
      linker.offers.some((offer) => !offer.key) &&
      hint("+", _("Keys for more spans"), () => linker.more()),
  ];
  const onStatement = () => [
    !decides(worksheet) && hint(_("Space"), _("Keep, and go on"), () => app.keep("pointer")),
    linker.canReverse && hint(linkKey, _("Reverse the link"), () => linker.reverse("pointer")),
    canLink && hint("⇧ ↑ ↓", _("Previous or next link")),
  ];
  const onSpan = () => [
    canLink && hint(linkKey, _("Link it"), () => linker.start()),
    span && linksOf(editor.relations, span).length > 0 && hint("⇧ ↓", _("Select its link"), () => linker.next(1)),
    !decides(worksheet) && hint(_("Space"), _("Keep, and go to the next span"), () => app.keep("pointer")),
    hint("⇧ ← →", _("Move the end")),
    hint("Ctrl ⇧ ← →", _("Move the start")),
    hint("=", _("Add a second label"), () => (session.run("selectWords"), app.set({ menu: true }))),
  ];
  const onText = () => [
    app.hasSpans && [
      hint("Tab", _("Next span")),
      hint("← →", _("Pick a word")),
      start < end && hint("⇧ ← →", _("More words")),
    ],
    canLink && hint(linkKey, _("Make a link"), () => linker.start()),
  ];
  const inGrid = () => [
    hint("← ↑ ↓ →", _("Move between the boxes")),
    hint(_("Space"), _("Make or remove the link")),
    hint("Esc", _("Back to the text")),
  ];
  const onlyReading = () => [
    app.hasSpans && hint("Tab", _("Next span")),
    editor.relations.length > 0 && hint("⇧ ↑ ↓", _("Previous or next link")),
  ];
  const { locked, view } = app;
  const toCheck = app.concepts.inUse && !locked && !linking && !view.inGrid ? app.concepts.unsettled.length : 0;
  return html`<div class="now">
    ${toCheck > 0 && hint(NEXT_KEY, `${_("Next concept to check")} (${toCheck})`, () => app.concepts.next())}
    ${locked ? onlyReading() : view.inGrid ? inGrid() : linking ? whileLinking() : span ? onSpan() : key ? onStatement() : onText()}
    ${!locked && editor.undone.length > 0 && hint("Ctrl ⇧ Z", _("Redo"), () => session.run("redo"))}
    ${
      (!key || locked) &&
      !view.inGrid &&
      !linking &&
      session.outline.size > 1 && [
        hint("↑", _("Previous document"), () => session.move(-1)),
        hint("↓", _("Next document"), () => session.move(1)),
      ]
    }
  </div>`;
}
