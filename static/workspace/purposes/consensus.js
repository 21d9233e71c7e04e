// A consensus is the pool of two adjudicators, with their names. Both have it, and either records what they agree on.

/** @import { App } from "../app.js" */
/** @import { Purpose, Sheet, Span } from "../types.js" */
import { keyOf, quoteOf, same } from "../text/spans.js";
import { _, attributeText, html, shortened } from "../ui/html.js";
import { adjudication, banner } from "./adjudication.js";
import { entryOf } from "./pool.js";

/** @param {Span[]} spans @param {Sheet} sheet */
const inWords = (spans, { editor }) => ({
  spans: spans
    .map((span) => {
      const values = Object.values(span.attributes ?? {}).map(attributeText);
      const details = [editor.labels.get(span.label)?.name, ...values, span.concept].filter(Boolean).join(", ");
      return `“${shortened(quoteOf(editor.text, span))}” (${details})`;
    })
    .join(", "),
});

/** An adjudicator may have changed their own decision after this pool was drawn up. @param {Sheet} sheet */
function changedVerdicts(sheet) {
  if (sheet.state === "finished") return null;
  const here = new Set([...sheet.shown, ...sheet.editor.spans].map(keyOf));
  const marked = sheet.extra.spans.map((/** @type {{span: Span}} */ { span }) => span);
  const added = marked.filter((/** @type {Span} */ span) => !here.has(keyOf(span)));
  const pooled = new Set(sheet.shown.map(keyOf));
  const dropped = sheet.editor.spans.filter((span) => pooled.has(keyOf(span)) && !entryOf(span, sheet));
  return (
    added.length + dropped.length > 0 &&
    html`<p class="brief attention">
      ${added.length > 0 && html`<span>${_("Marked since this was drawn up: {spans}.", inWords(added, sheet))}</span>`}
      ${dropped.length > 0 && html`<span>${_("No longer marked by anyone: {spans}.", inWords(dropped, sheet))}</span>`}
    </p>`
  );
}

/** @param {Sheet} sheet @param {App} app */
function othersRecord(sheet, app) {
  /** @type {{by: string, note: string, spans: Span[]} | null} */
  const recorded = sheet.extra.recorded;
  if (!recorded || sheet.state !== "open") return null;
  const only = (/** @type {Span[]} */ these, /** @type {Span[]} */ those) =>
    these.filter((span) => !those.some((other) => same(span, other)));
  const [theirs, yours] = [only(recorded.spans, sheet.editor.spans), only(sheet.editor.spans, recorded.spans)];
  return html`<p class="brief attention" role="alert">
    <span><b>${_("{name} has already recorded a consensus:", { name: recorded.by })}</b> <q>${recorded.note}</q></span>
    ${theirs.length > 0 && html`<span>${_("Only theirs has: {spans}.", inWords(theirs, sheet))}</span>`}
    ${yours.length > 0 && html`<span>${_("Only yours has: {spans}.", inWords(yours, sheet))}</span>`}
    <span>
      <button onClick=${() => app.session.skip(sheet.note)}>${_("Keep theirs")}</button>
      ${" "}${_("Or finish, and yours replaces it.")}
    </span>
  </p>`;
}

/** @type {Purpose} */
export const consensus = {
  ...adjudication,
  banner: (sheet, app) => [
    banner(sheet, _("Consensus: settle this together")),
    changedVerdicts(sheet),
    othersRecord(sheet, app),
  ],
  notePrompt: () => _("What did you agree, and why?"),
  withdrawn: () =>
    _("That document no longer needs your consensus. The other adjudicator has settled it, or your lead took it back."),
  staysOnceBegun: true,
  submits: (sheet) => ({ replaces: sheet.extra.recorded?.worksheet }),
  caption(span, sheet) {
    const marks = entryOf(span, sheet)?.marks;
    return marks?.length === 1 ? marks[0].by : adjudication.caption?.(span, sheet) || "";
  },
};
