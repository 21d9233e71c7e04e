// Training: the first Enter shows the gold and the score, and the second goes on.

/** @import { Annotation, Purpose, Span, Worksheet } from "../types.js" */
import { KINDS, annotationsOf, isSpan, keyOfOne, kindOfOne } from "../text/annotations.js";
import { nameOfConcept } from "../text/concept-names.js";
import { keyOf, overlaps, quoteOf } from "../text/spans.js";
import { _, html, ngettext, shortened } from "../ui/html.js";
import { StillPassage } from "../ui/passage.js";
import { StillStatements } from "../ui/statement.js";

/** @param {number | null} share */
const score = (share) => (share === null ? "–" : Math.round(100 * share));

/** How a span compares with the other side's. @param {Span} span @param {Span[]} others @param {string} absent */
function remark(span, others, absent) {
  const twin = others.find((other) => keyOf(other) === keyOf(span));
  const differ = ([name, value] = ["", ""]) => twin?.attributes?.[name] !== value;
  if (twin) return Object.entries(span.attributes ?? {}).some(differ) ? _("other attributes") : "✓";
  return others.some((other) => other.label === span.label && overlaps(span, other)) ? _("other boundary") : absent;
}

/** The spans whose concept is not the gold's, each on both sides. @param {any} extra @returns {{gold: Span, own: Span}[]} */
const wrongIds = (extra) => extra.ids?.wrong ?? [];

/** `remark`, and whether its concept is wrong. @param {Span} span @param {"gold" | "own"} side @param {Worksheet} worksheet */
function verdictOn(span, side, { extra, editor }) {
  const said =
    side === "gold" ? remark(span, editor.spans, _("missed")) : remark(span, extra.gold, _("not in the gold"));
  if (!wrongIds(extra).some((pair) => keyOf(pair[side]) === keyOf(span))) return said;
  return said === "✓" ? _("other concept") : `${said} · ${_("other concept")}`;
}

/** One sentence for each mistake, however often it was made. @param {Worksheet} worksheet */
function idLessons(worksheet) {
  const named = (/** @type {string} */ id) => [...new Set([nameOfConcept(id), id])].join(" · ");
  const sentences = wrongIds(worksheet.extra).map(({ gold, own }) => {
    const told = { quote: shortened(quoteOf(worksheet.editor.text, gold), 40), gold: named(gold.concept ?? "") };
    return own.concept
      ? _("“{quote}” is {gold}. You chose {own}.", { ...told, own: named(own.concept) })
      : _("“{quote}” is {gold}. You chose no concept.", told);
  });
  return (
    sentences.length > 0 &&
    html`<p class="brief attention">${[...new Set(sentences)].map((one) => html`<span>${one}</span>`)}</p>`
  );
}

/** Whether the server gives a link or a category this verdict. @param {Annotation} one @param {any} extra @param {"missed" | "extra"} verdict */
const is = (one, extra, verdict) => extra[KINDS[kindOfOne(one)].layer]?.[verdict].map(keyOfOne).includes(keyOfOne(one));

/** @param {Worksheet} worksheet */
function footer(worksheet) {
  const { extra, state } = worksheet;
  if (state !== "finished") return null;
  if (!extra) return html`<p class="brief" role="status">${_("Fetching the gold…")}</p>`;
  if (!extra.gold) return html`<p class="brief" role="status">${_("This document has no gold any more.")}</p>`;
  const { gold, f, batch } = extra;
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
    ${idLessons(worksheet)}
    <p class="brief" role="status">
      <b
        >${f === null ? _("Right: there is nothing to mark here.") : _("Your score: {score} of 100", { score: score(f) })}</b
      >
      ${f !== null && html`<span>${_("Exact: {exact} · other boundary: {partial} · missed: {missed} · not in the gold: {extra}", extra)}</span>`}
      ${extra.ids && html`<span>${_("Concepts right: {right} of {all}", { right: extra.ids.compared - wrongIds(extra).length, all: extra.ids.compared })}</span>`}
      <span>
        ${ngettext("After {count} document: {score}", "After {count} documents: {score}", batch.documents, { score: score(batch.f) })}
      </span>
    </p>
  </section>`;
}

/** @type {Purpose} */
export const training = {
  staysAfterFinish: true,
  locked: ({ state }) => state === "finished",
  banner: ({ state }) =>
    state !== "finished" &&
    html`<p class="brief">
      <b>${_("Training")}</b> <span>${_("When you finish, you will see the gold standard.")}</span>
    </p>`,
  footer,
  caption(one, worksheet) {
    const { extra } = worksheet;
    if (!extra?.gold) return "";
    if (isSpan(one)) return verdictOn(one, "own", worksheet);
    return is(one, extra, "extra") ? _("not in the gold") : "✓";
  },
};
