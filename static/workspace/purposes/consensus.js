// A consensus is the pool of two adjudicators, with their names. Both have it, and either records what they agree on.

/** @import { App } from "../app.js" */
/** @import { Purpose, Span, Worksheet } from "../types.js" */
import { keyOf, quoteOf, same } from "../text/spans.js";
import { _, attributeText, html, shortened } from "../ui/html.js";
import { adjudication, banner } from "./adjudication.js";
import { entryOf } from "./pool.js";

/** @param {Span[]} spans @param {Worksheet} worksheet */
const inWords = (spans, { editor }) => ({
  spans: spans
    .map((span) => {
      const values = Object.values(span.attributes ?? {}).map(attributeText);
      const details = [editor.labels.get(span.label)?.name, ...values, span.concept].filter(Boolean).join(", ");
      return `“${shortened(quoteOf(editor.text, span))}” (${details})`;
    })
    .join(", "),
});

/** An adjudicator may have changed their own decision after this pool was drawn up. @param {Worksheet} worksheet */
function changedVerdicts(worksheet) {
  if (worksheet.state === "finished") return null;
  const here = new Set([...worksheet.shown.spans, ...worksheet.editor.spans].map(keyOf));
  const marked = worksheet.extra.spans.map((/** @type {{span: Span}} */ { span }) => span);
  const added = marked.filter((/** @type {Span} */ span) => !here.has(keyOf(span)));
  const pooled = new Set(worksheet.shown.spans.map(keyOf));
  const dropped = worksheet.editor.spans.filter((span) => pooled.has(keyOf(span)) && !entryOf(span, worksheet));
  return (
    added.length + dropped.length > 0 &&
    html`<p class="brief attention">
      ${added.length > 0 && html`<span>${_("Marked since this was drawn up: {spans}.", inWords(added, worksheet))}</span>`}
      ${dropped.length > 0 && html`<span>${_("No longer marked by anyone: {spans}.", inWords(dropped, worksheet))}</span>`}
    </p>`
  );
}

/** @param {Worksheet} worksheet @param {App} app */
function othersRecord(worksheet, app) {
  /** @type {{by: string, note: string, spans: Span[]} | null} */
  const recorded = worksheet.extra.recorded;
  if (!recorded || worksheet.state !== "open") return null;
  const only = (/** @type {Span[]} */ these, /** @type {Span[]} */ those) =>
    these.filter((span) => !those.some((other) => same(span, other)));
  const [theirs, yours] = [only(recorded.spans, worksheet.editor.spans), only(worksheet.editor.spans, recorded.spans)];
  return html`<p class="brief attention" role="alert">
    <span><b>${_("{name} has already recorded a consensus:", { name: recorded.by })}</b> <q>${recorded.note}</q></span>
    ${theirs.length > 0 && html`<span>${_("Only theirs has: {spans}.", inWords(theirs, worksheet))}</span>`}
    ${yours.length > 0 && html`<span>${_("Only yours has: {spans}.", inWords(yours, worksheet))}</span>`}
    <span>
      <button onClick=${() => app.session.skip(worksheet.note)}>${_("Keep theirs")}</button>
      ${" "}${_("Or finish, and yours replaces it.")}
    </span>
  </p>`;
}

/** @type {Purpose} */
export const consensus = {
  ...adjudication,
  banner: (worksheet, app) => [
    banner(worksheet, _("Consensus: settle this together")),
    changedVerdicts(worksheet),
    othersRecord(worksheet, app),
  ],
  notePrompt: () => _("What did you agree, and why?"),
  withdrawn: () =>
    _("That document no longer needs your consensus. The other adjudicator has settled it, or your lead took it back."),
  staysOnceBegun: true,
  submits: (worksheet) => ({ replaces: worksheet.extra.recorded?.worksheet }),
  caption(span, worksheet) {
    const marks = entryOf(span, worksheet)?.marks;
    return marks?.length === 1 ? marks[0].by : adjudication.caption?.(span, worksheet) || "";
  },
};
