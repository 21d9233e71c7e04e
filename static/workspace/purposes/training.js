// Training: the first Enter shows the gold and the score, and the second goes on.

/** @import { Annotation, Purpose, Span, Worksheet } from "../types.js" */
import { KINDS, annotationsOf, isSpan, keyOfOne, kindOfOne } from "../text/annotations.js";
import { keyOf, overlaps } from "../text/spans.js";
import { _, html, ngettext } from "../ui/html.js";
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

/** Whether the server gives a link or a category this verdict. @param {Annotation} one @param {any} extra @param {"missed" | "extra"} verdict */
const is = (one, extra, verdict) => extra[KINDS[kindOfOne(one)].layer]?.[verdict].map(keyOfOne).includes(keyOfOne(one));

/** @param {Worksheet} worksheet */
function footer(worksheet) {
  const { extra, state, editor } = worksheet;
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
        caption=${(/** @type {Span} */ span) => remark(span, editor.spans, _("missed"))}
      />`
    }
    <${StillStatements}
      worksheet=${worksheet}
      annotations=${annotationsOf({ spans: gold, relations, categories })}
      caption=${(/** @type {Annotation} */ one) => (is(one, extra, "missed") ? _("missed") : "✓")}
    />
    <p class="brief" role="status">
      <b
        >${f === null ? _("Right: there is nothing to mark here.") : _("Your score: {score} of 100", { score: score(f) })}</b
      >
      ${f !== null && html`<span>${_("Exact: {exact} · other boundary: {partial} · missed: {missed} · not in the gold: {extra}", extra)}</span>`}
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
  caption(one, { extra }) {
    if (!extra?.gold) return "";
    if (isSpan(one)) return remark(one, extra.gold, _("not in the gold"));
    return is(one, extra, "extra") ? _("not in the gold") : "✓";
  },
};
