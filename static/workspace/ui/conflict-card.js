// Changes that were refused or met a conflict. However many there are, they are one card, which can be folded.

/** @import { App } from "../app.js" */
/** @import { Conflict, Edit, Worksheet } from "../types.js" */
import { commands } from "../editor/reducer.js";
import { purposeOf } from "../purposes/index.js";
import { isToDo } from "../saving/states.js";
import { isRelation, isSpan } from "../text/annotations.js";
import { isOfSpan } from "../text/edits.js";
import { quoteOf } from "../text/spans.js";
import { _, html, ngettext, shortened } from "./html.js";
import { sentenceOf } from "./link-words.js";

/** What the edit was about. @param {Edit} edit @param {Worksheet} worksheet */
function subjectOf({ before, after }, { editor }) {
  const one = after ?? before;
  if (!one) return "";
  if (isRelation(one)) return sentenceOf(editor, one);
  return shortened(isSpan(one) ? quoteOf(editor.text, one) : (editor.labels.get(one.label)?.name ?? ""));
}

/** @param {Conflict} conflict @param {Worksheet | undefined} worksheet @param {number} number the document's */
function whatHappened({ edit, reason, refused, imported }, worksheet, number) {
  if (edit && worksheet)
    return _(
      "Document {number} was changed in another tab or by someone else, so your change to “{quote}” was not made.",
      { number, quote: subjectOf(edit, worksheet) },
    );
  if (refused && worksheet && number)
    return _("In document {number}, your change to “{quote}” could not be saved: {reason}", {
      number,
      quote: subjectOf(refused, worksheet),
      reason,
    });
  if (reason) return _("A change could not be saved: {reason}", { reason });
  if (imported && number)
    return _(
      "An import changed document {number} while you were working on it. Your changes were made on top of that, so please check it.",
      { number },
    );
  return (
    (worksheet && purposeOf(worksheet).withdrawn?.()) ||
    _("Your lead has taken that document back. What you did on it is kept.")
  );
}

/** What happened, and what can be done about it. @param {App} app @param {Conflict} conflict */
function told(app, conflict) {
  const session = app.work;
  const { worksheet: id, edit, reason, refused, imported } = conflict;
  const [worksheet, state, number] = [session.worksheets.get(id), session.outline.get(id), session.ids.indexOf(id) + 1];
  if (edit && !worksheet && number) return null; // its document is on its way
  // A refused finish leaves its document to do, and the page has gone on to the next.
  const leftBehind = state && session.activeId !== id && (imported || refused || (reason && isToDo(state)));
  const settle = (/** @type {boolean} */ insist) => (session.settle(conflict, insist), app.focusText());
  // A link cannot be made once one of its spans has gone.
  const possible = edit && worksheet && (isOfSpan(edit) || commands.insist(worksheet.editor, edit).edits);
  const goBack = () => (session.open(id), settle(false));
  return html`<p>${whatHappened(conflict, worksheet, number)}</p>
    ${possible && html`<button onClick=${() => settle(true)}>${_("Make it anyway")}</button>`}
    ${leftBehind && html`<button onClick=${goBack}>${_("Go to the document")}</button>`}
    <button onClick=${() => settle(false)}>${edit ? _("Drop my change") : _("Close")}</button>`;
}

/** @param {{app: App}} props */
export function ConflictCard({ app }) {
  const all = app.work.conflicts.all.map((conflict) => told(app, conflict)).filter(Boolean);
  if (all.length < 2) return all.map((one) => html`<div class="alert" role="alert">${one}</div>`);
  return html`<div role="alert">
    <details class="alert conflicts" open>
      <summary onMouseDown=${(/** @type {Event} */ event) => event.preventDefault()}>
        ${ngettext("{count} change needs your attention", "{count} changes need your attention", all.length)}
      </summary>
      <div>${all.map((one) => html`<div class="conflict">${one}</div>`)}</div>
    </details>
  </div>`;
}
