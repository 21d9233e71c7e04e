// The list of all keys, and the way to the tour.

/** @import { App } from "../app.js" */
import { ALONE_KEY, NEXT_KEY } from "../concept-picker.js";
import { LINK_KEYS } from "../linker.js";
import { wordsFor } from "../purposes/index.js";
import { ofKind } from "../text/scheme.js";
import { _, html, keys } from "../ui/html.js";
import { startTour } from "../ui/tour.js";
import { Dialog } from "./dialog.js";

/** The keys of what the scheme has, and of nothing else. @param {App} app @returns {[title: string, rows: string[][]][]} */
function groups(app) {
  const when = (/** @type {unknown} */ holds, /** @type {string[][]} */ ...rows) => (holds ? rows : []);
  const [spans, links] = [app.hasSpans, app.linker.labels.length];
  const { candidates, none } = app.concepts.keys;
  const { skip = _("Skip this one") } = app.session.worksheet ? wordsFor(app.session.worksheet) : {};
  const categories = ofKind(app.session.overview.labels, "category").length;
  /** @type {[string, string[][]][]} */
  const all = [
    [
      _("Select"),
      [
        ...when(spans, ["Tab", _("Next span")], ["⇧ Tab", _("Previous span")]),
        ["← →", _("Pick a word")],
        ["⇧ ← →", _("More words")],
        ["Ctrl ← →", _("Jump to the next clause")],
        [`${_("Home")} ${_("End")}`, _("First or last word")],
        ["Ctrl A", _("The whole text")],
        ["Esc", _("Leave the text")],
      ],
    ],
    [
      _("Documents"),
      [
        ...when(categories, ["1…0 q…m", _("Give or take away a category")]),
        ["⏎", _("Finish and go to the next")],
        ["↑ ↓", _("Previous or next document")],
        ...when(skip, ["⇧ ⏎", skip]),
        ["/", _("Find a label, a word or an action")],
        ["?", _("Show these keys")],
      ],
    ],
    [
      _("Links"),
      when(
        links,
        [LINK_KEYS[0], _("Link the selected span, or choose one to link")],
        ["1…0 q…m", _("Pick each end by the key that stands by it")],
        ["Esc", _("Stop linking")],
        ["⇧ ↑ ↓", _("Previous or next link")],
        ["1…0 q…m", _("Re-label the selected link")],
        [LINK_KEYS[0], _("Reverse the selected link")],
      ),
    ],
    [
      _("Concepts"),
      when(
        app.concepts.inUse,
        [NEXT_KEY, _("Next concept to check")],
        [candidates.join(" "), _("Choose a concept, for all mentions of the same words")],
        [`⇧ ${candidates[0].toUpperCase()}…`, _("Add it as a further concept, or take it away")],
        [none, _("No concept fits")],
        [_("Space"), _("Confirm a concept that is in doubt")],
        [ALONE_KEY, _("Apply the last choice to that one mention only")],
      ),
    ],
    [
      _("Change"),
      [
        ...when(
          spans,
          ["1…0 q…m", _("Label the words, or re-label the span")],
          ["⌫", _("Remove")],
          ["⇧ ← →", _("Move the end")],
          ["Ctrl ⇧ ← →", _("Move the start")],
          ["Alt ⇧ ← →", _("The same, by single characters")],
          [_("Space"), _("Keep, and go to the next span")],
          [".", _("Same change at every identical mention")],
        ),
        ["Ctrl Z", _("Undo")],
        ["Ctrl ⇧ Z", _("Redo")],
      ],
    ],
    [
      _("Details"),
      when(
        spans,
        ["⇧ A…Z", _("Choose an attribute's value")],
        [",", _("Type an attribute or find a concept")],
        ["=", _("Add a second label")],
        ["+", _("Join the words to the last span")],
        ["-", _("Drop the last fragment")],
      ),
    ],
  ];
  return all.filter(([, rows]) => rows.length);
}

/** @param {{app: App}} props */
export const Keys = ({ app }) =>
  html`<${Dialog} app=${app} title=${_("Keys")} wide>
    ${app.hasSpans && html`<p class="by-touch">${_("Tap a word or drag sideways over words, then choose a label. Tap the name under a span to change its label or remove it, and drag its handles to make it longer or shorter.")}</p>`}
    <div class="key-groups">
      ${groups(app).map(
        ([title, rows]) =>
          html`<div>
            <h3>${title}</h3>
            ${rows.map(([names, words]) => html`<p class="hint">${keys(names)}<span>${words}</span></p>`)}
          </div>`,
      )}
    </div>
    <h3>${_("With a mouse or a finger")}</h3>
    <p>
      ${!app.hasSpans ? _("Click a category to give it, and again to take it away.") : _("Click or drag over words, then choose a label. Click a label first to hold it, and each click or drag adds a span. Drag a span's handles to resize it, click its name to re-label it, and right-click to remove it. Hold Alt for single characters, and Ctrl to add a fragment.")}
      ${app.linker.labels.length > 0 && ` ${_("Drag from a span's name to another span to link them.")}`}
    </p>
    <p class="ways">
      ${app.hasSpans && html`<button onClick=${() => (app.closeDialog(), startTour(app))}>${_("Take the one-minute tour")}</button>`}
    </p>
  <//>`;
