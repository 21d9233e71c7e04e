// Editing the gold, by itself or in a review. The page holds the gold, and shows where people's own work differs from it.

/** @import { App } from "../app.js" */
/** @import { Edit, Purpose, Worksheet } from "../types.js" */
import { annotationsOf, isSpan, onlyIn } from "../text/annotations.js";
import { editOf } from "../text/edits.js";
import { overlaps } from "../text/spans.js";
import { _, html, keys, ngettext } from "../ui/html.js";
import { inWords } from "./quoting.js";

const [MOST_DIFFERENCES, SAVING_MS] = [30, 50];

/** The edits that would make the gold as this work is. @param {Worksheet} worksheet @param {any} work @returns {Edit[]} */
function differences({ editor }, work) {
  const theirs = annotationsOf(work.annotations);
  const onlyGold = onlyIn(editor, theirs);
  const paired = onlyIn(theirs, editor).map((one) => {
    const at = onlyGold.findIndex((other) => isSpan(one) && isSpan(other) && overlaps(one, other));
    return editOf(at < 0 ? null : onlyGold.splice(at, 1)[0], one);
  });
  return [...paired, ...onlyGold.map((one) => editOf(one, null))];
}

/** @param {Worksheet} worksheet @param {App} app @param {any} work */
function comparison(worksheet, app, work) {
  const edits = differences(worksheet, work);
  if (!edits.length) return null;
  const line = (/** @type {Edit} */ edit) => {
    const [gold, own] = [edit.before, edit.after].map((one) => one && inWords([one], worksheet).spans);
    const told = { gold, own };
    const words = !own
      ? _("lacks {gold}", told)
      : gold
        ? _("has {own} instead of {gold}", told)
        : _("also has {own}", told);
    const take = () => (app.session.run("insist", edit), app.focusText());
    return html`<li>${words}<button class="link" onClick=${take}>${_("Use their version")}</button></li>`;
  };
  return html`<section class="lesson">
    <h3>${_("Compared with the gold, the work of {name}", { name: work.by })}</h3>
    <ul class="differences">
      ${edits.slice(0, MOST_DIFFERENCES).map(line)} ${edits.length > MOST_DIFFERENCES && html`<li>…</li>`}
    </ul>
  </section>`;
}

/** As it was when the document was fetched. @param {{by: string, at: string, did: string[]}[]} steps */
const history = (steps) =>
  steps.length > 0 &&
  html`<details class="gold-history">
    <summary>${_("Earlier corrections")} (${steps.length})</summary>
    <ul>
      ${steps.map(({ by, at, did }) => html`<li>${new Date(at).toLocaleDateString(document.documentElement.lang)} · <b>${by}</b>: ${did.join("; ")}</li>`)}
    </ul>
  </details>`;

/** Stays if a change needs the person's attention, or cannot be sent. @param {App} app */
function leaveOnceSaved(app) {
  const { outbox, conflicts, sender, start } = app.work;
  if (conflicts.all.length || sender.trouble) return;
  if (outbox.changes.some(({ kind }) => kind !== "time")) setTimeout(() => leaveOnceSaved(app), SAVING_MS);
  else location.assign(start.urls.back);
}

/** @type {Purpose} */
const correcting = {
  tentative: () => false,
  // Having this hook keeps the page from filling in ids by itself.
  concepts: () => [],
  origin: () => "",
  footer: (worksheet, app) => [
    worksheet.extra.work.map((/** @type {any} */ work) => comparison(worksheet, app, work)),
    history(worksheet.extra.history),
  ],
  withdrawn: () => _("That document is no longer yours to correct."),
};

/** @type {Purpose} */
export const gold = {
  ...correcting,
  words: () => ({ skip: "", advice: _("Each change is saved to the gold at once. People's own work stays as it is.") }),
  banner: ({ extra }) =>
    extra.undecided &&
    html`<p class="brief attention">
      ${_("The annotators do not agree on this document. Done settles its gold as it stands.")}
    </p>`,
  finish(app) {
    if (app.work.worksheet?.extra.undecided) app.work.finish();
    leaveOnceSaved(app);
  },
};

/** Whether accepting it would count as a correction. @param {Worksheet} worksheet */
const isCorrected = (worksheet) =>
  worksheet.extra.work.length
    ? differences(worksheet, worksheet.extra.work[0]).length > 0
    : worksheet.editor.done.length > 0;

/** @type {Purpose} */
export const review = {
  ...correcting,
  words: (worksheet) => ({
    done: isCorrected(worksheet) ? undefined : _("Accept"),
    unfinish: _("Take back the verdict"),
    advice: _("Correct what is wrong, as when you label. That changes the gold, and not the annotator's own work."),
    ...(worksheet.extra.returnsTo
      ? {
          skip: _("Send back"),
          skipped: _("Sent back"),
          skipPrompt: _("What should {name} look at again?", { name: worksheet.extra.returnsTo }),
        }
      : { skipPrompt: _("Why? It will count as not reviewed.") }),
  }),
  banner: ({ extra, state }, app) =>
    html`<p class="brief">
        <b>${extra.work[0] ? _("Work of {name}", { name: extra.work[0].by }) : _("The gold standard")}</b>
        ${
          state === "open" && [
            html`<span>${keys("⏎")} ${_("Accept")}</span>`,
            app.hasSpans && html`<span>${keys("Tab")} ${_("Correct")}</span>`,
            html`<span>${keys("⇧ ⏎")} ${extra.returnsTo ? _("Send back") : _("Skip")}</span>`,
          ]
        }
      </p>
      ${
        extra.differed > 0 &&
        state === "open" &&
        html`<p class="brief attention">
          ${ngettext("This is the gold, which already differs from their work in {count} place. See below the text.", "This is the gold, which already differs from their work in {count} places. See below the text.", extra.differed)}
        </p>`
      }
      ${extra.wasSentBack && html`<p class="brief attention">${_("It was sent back, and has been done again:")} <q>${extra.wasSentBack}</q></p>`}`,
};

/** An annotator's own document, which a reviewer has sent back. @type {Purpose} */
export const sentBack = {
  banner: ({ extra: { sentBack } }) =>
    html`<p class="brief attention">
      <b>${_("{name} asks you to look at this again:", { name: sentBack.by })}</b> <q>${sentBack.note}</q>
    </p>`,
};
