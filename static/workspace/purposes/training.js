// Training: the first Enter shows the gold and the score, and the second goes on.

/** @import { App } from "../app.js" */
/** @import { Annotation, Purpose, Span, Worksheet } from "../types.js" */
import { KINDS, annotationsOf, isRelation, isSpan, keyOfOne, kindOfOne } from "../text/annotations.js";
import { nameOfConcept } from "../text/concept-names.js";
import { shownName } from "../text/scheme.js";
import { keyOf, overlaps } from "../text/spans.js";
import { conceptText } from "../ui/concept-options.js";
import { _, html, ngettext, shortened } from "../ui/html.js";
import { sentenceOf } from "../ui/link-words.js";
import { StillPassage } from "../ui/passage.js";
import { StillStatements } from "../ui/statement.js";
import { shortQuote } from "./quoting.js";

/** @param {number | null} share */
const score = (share) => (share === null ? "–" : Math.round(100 * share));

/** @param {Record<string, unknown>} numbers */
const counts = (numbers) =>
  _("Right: {exact} · other start or end: {partial} · missed: {missed} · not in the gold: {extra}", numbers);

/** How a span compares with the other side's. @param {Span} span @param {Span[]} others @param {string} absent */
function remark(span, others, absent) {
  const twin = others.find((other) => keyOf(other) === keyOf(span));
  const differ = ([name, value] = ["", ""]) => twin?.attributes?.[name] !== value;
  if (twin) return Object.entries(span.attributes ?? {}).some(differ) ? _("other attributes") : "✓";
  return others.some((other) => other.label === span.label && overlaps(span, other)) ? _("other start or end") : absent;
}

/** The spans whose concept is not the gold's, each on both sides. @param {any} extra @returns {{gold: Span, own: Span}[]} */
const wrongIds = (extra) => extra?.ids?.wrong ?? [];

/** @param {Span} span @param {"gold" | "own"} side @param {any} extra */
const wrongIdOf = (span, side, extra) => wrongIds(extra).find((pair) => keyOf(pair[side]) === keyOf(span));

/** `remark`, and whether its concept is wrong. @param {Span} span @param {"gold" | "own"} side @param {Worksheet} worksheet */
function verdictOn(span, side, { extra, editor }) {
  const said =
    side === "gold" ? remark(span, editor.spans, _("missed")) : remark(span, extra.gold, _("not in the gold"));
  const pair = wrongIdOf(span, side, extra);
  if (!pair) return said;
  const name = shortened(conceptText(pair.gold.concept ?? ""), 26);
  const ofId = side === "gold" ? _("other concept") : `✗ ${_("gold: {name}", { name })}`;
  return said === "✓" ? ofId : `${said} · ${ofId}`;
}

/** @param {{gold: Span, own: Span}} pair @param {Worksheet} worksheet */
function idLesson({ gold, own }, worksheet) {
  const named = (/** @type {string} */ id) => [...new Set([nameOfConcept(id), id])].join(" · ");
  const told = { quote: shortQuote(gold, worksheet), gold: named(gold.concept ?? "") };
  return own.concept
    ? _("“{quote}” is {gold}. You chose {own}.", { ...told, own: named(own.concept) })
    : _("“{quote}” is {gold}. You chose no concept.", told);
}

/** What is missed, then what is too much, for a text so long that its gold is out of sight. @param {Worksheet} worksheet */
function slips(worksheet) {
  const { extra, editor } = worksheet;
  const listed = (
    /** @type {"missed" | "extra"} */ verdict,
    /** @type {Span[]} */ spans,
    /** @type {Span[]} */ others,
  ) => {
    const statements = [...(extra.relations?.[verdict] ?? []), ...(extra.categories?.[verdict] ?? [])];
    const lone = spans.filter((span) => !remark(span, others, ""));
    // Without their labels, words that were given the wrong one would stand in both lists alike.
    const label = (/** @type {Span} */ span) =>
      others.some((other) => overlaps(span, other)) ? ` (${shownName(editor.labels.get(span.label))})` : "";
    const words = new Set([
      ...statements.map((one) =>
        isRelation(one) ? `“${sentenceOf({ ...editor, spans }, one)}”` : editor.labels.get(one.label)?.name,
      ),
      ...lone.map((span) => `“${shortQuote(span, worksheet)}”${label(span)}`),
    ]);
    return shortened([...words].join(", "), 300);
  };
  const [missed, beyond] = [listed("missed", extra.gold, editor.spans), listed("extra", editor.spans, extra.gold)];
  return [missed && _("Missed: {list}", { list: missed }), beyond && _("Not in the gold: {list}", { list: beyond })];
}

/** Whether the server gives a link or a category this verdict. @param {Annotation} one @param {any} extra @param {"missed" | "extra"} verdict */
const is = (one, extra, verdict) => extra[KINDS[kindOfOne(one)].layer]?.[verdict].map(keyOfOne).includes(keyOfOne(one));

/** Once it is on the page, and after the desk has scrolled to the selection. @param {Element | null} element */
const bringIntoView = (element) => void requestAnimationFrame(() => element?.scrollIntoView({ block: "nearest" }));

/** Above the answer: the score, and one sentence for each mistake, however often it was made. @param {Worksheet} worksheet @param {App} app */
function result(worksheet, app) {
  const { extra } = worksheet;
  if (!extra) return html`<p class="brief" role="status">${_("Fetching the gold…")}</p>`;
  if (!extra.gold) return html`<p class="brief" role="status">${_("This document has no gold any more.")}</p>`;
  const { f, batch } = extra;
  const isLong = app.session.start.view === "reading";
  const lessons = [...wrongIds(extra).map((pair) => idLesson(pair, worksheet)), ...(isLong ? slips(worksheet) : [])];
  const sentences = [...new Set(lessons)].filter(Boolean);
  return html`<div class="result">
    <p class="brief" role="status" ref=${bringIntoView}>
      <b
        >${f === null ? _("Right: there is nothing to mark here.") : _("Your score: {score} of 100", { score: score(f) })}</b
      >
      ${f !== null && html`<span>${counts(extra)}</span>`}
      ${extra.ids && html`<span>${_("Concepts right: {right} of {all}", { right: extra.ids.compared - wrongIds(extra).length, all: extra.ids.compared })}</span>`}
      <span>
        ${ngettext("After {count} document: {score} overall", "After {count} documents: {score} overall", batch.documents, { score: score(batch.f) })}
      </span>
    </p>
    ${sentences.length > 0 && html`<p class="brief attention">${sentences.map((one) => html`<span>${one}</span>`)}</p>`}
    ${isLong && html`<p class="brief">${_("The gold standard is below your answer.")}</p>`}
  </div>`;
}

/** At the end: the score of all the documents together. @param {{result: any}} props */
export const BatchScore = ({ result }) =>
  html`<div class="batch-score" role="status">
    <b
      >${result.f === null ? _("Right: there was nothing to mark.") : _("Your score for this batch: {score} of 100", { score: score(result.f) })}</b
    >
    ${result.f !== null && html`<p>${counts(result)}</p>`}
    ${result.concepts.all > 0 && html`<p>${_("Concepts right: {right} of {all}", result.concepts)}</p>`}
    <p class="quiet">${_("100 means that you marked all that the gold standard has, and nothing else.")}</p>
  </div>`;

/** @param {Worksheet} worksheet */
function footer(worksheet) {
  const { extra, state } = worksheet;
  if (state !== "finished" || !extra?.gold) return null;
  const { gold } = extra;
  const [relations, categories] = [extra.relations, extra.categories].map(
    (own) => own && [...own.right, ...own.missed],
  );
  return html`<section class="lesson">
    <h3>${_("The gold standard")}</h3>
    ${
      (gold.length > 0 || !categories) &&
      html`<${StillPassage}
        worksheet=${worksheet}
        spans=${gold}
        caption=${(/** @type {Span} */ span) => verdictOn(span, "gold", worksheet)}
      />`
    }
    <${StillStatements}
      worksheet=${worksheet}
      annotations=${annotationsOf({ spans: gold, relations, categories })}
      caption=${(/** @type {Annotation} */ one) => (is(one, extra, "missed") ? _("missed") : "✓")}
    />
  </section>`;
}

/** @type {Purpose} */
export const training = {
  staysAfterFinish: true,
  locked: ({ state }) => state === "finished",
  banner: (worksheet, app) =>
    worksheet.state === "finished"
      ? result(worksheet, app)
      : html`<p class="brief">
          <b>${_("Training")}</b>
          <span
            >${_("When you press Done, you will see your score and the right answer, which is called the gold standard.")}</span
          >
        </p>`,
  footer,
  drawn: (span, { extra }) => ({ wrong: !!wrongIdOf(span, "own", extra) }),
  origin(one, worksheet) {
    const pair = isSpan(one) && wrongIdOf(one, "own", worksheet.extra);
    if (!pair) return undefined;
    return html`<h3>${_("The gold standard")}</h3>
      <p>${idLesson(pair, worksheet)}</p>`;
  },
  caption(one, worksheet) {
    const { extra } = worksheet;
    if (!extra?.gold) return "";
    if (isSpan(one)) return verdictOn(one, "own", worksheet);
    return is(one, extra, "extra") ? _("not in the gold") : "✓";
  },
};
