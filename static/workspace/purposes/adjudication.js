// Revising a pool: blind, or with names and votes.

/** @import { Purpose, Sheet, Span } from "../types.js" */
import { onSpan } from "../editor/selection.js";
import { conflict } from "../text/spans.js";
import { _, attributeText, html, keys, ngettext } from "../ui/html.js";
import { entryOf, isDisagreement, needsChoice, rivalsOf, undecided, unsetAttributes } from "./pool.js";

/** @param {Sheet} sheet @returns {string[] | null} */
const peopleOf = (sheet) => sheet.extra.people;

/** @param {Sheet} sheet @param {string} title */
export function banner(sheet, title) {
  const left = undecided(sheet).length;
  const settled = peopleOf(sheet) ? _("Nothing left to settle.") : _("Remove what is wrong, and add what is missing.");
  return html`<p class="brief">
    <b>${title}</b>
    <span role="status">${left ? ngettext("{count} span to decide.", "{count} spans to decide.", left) : settled}</span>
    <span>${keys(_("Space"))} ${_("keeps it and drops its rivals")}</span>
    <span>${keys("⌫")} ${_("removes it")}</span>
    ${sheet.state === "finished" && sheet.note && html`<q>${sheet.note}</q>`}
  </p>`;
}

/** @param {Span} span @param {Sheet} sheet */
function origin(span, sheet) {
  const [entry, people] = [entryOf(span, sheet), peopleOf(sheet)];
  const marks = entry?.marks ?? [];
  const others = people?.filter((name) => !marks.some(({ by }) => by === name)) ?? [];
  const said = marks.map(({ by, attributes, concept }) => {
    const details = [...Object.values(attributes).map(attributeText), concept].filter(Boolean).join(" · ");
    return html`<li><b>${by}</b> <span class="quiet">${details}</span></li>`;
  });
  const disputed = Object.entries(entry?.disputed ?? {}).map(
    ([name, values]) =>
      html`<p>
        ${_("Values given for {name}: {values}.", { name: attributeText(name), values: values.map(attributeText).join(", ") })}
      </p>`,
  );
  const mayNest = rivalsOf(span, sheet).some((other) => !conflict(sheet.editor.labels, span, other));
  return html`<h3>${_("Who marked it")}</h3>
    ${
      people
        ? html`<ul class="voters">
              ${said}
            </ul>
            ${others.length > 0 && html`<p class="quiet">${_("Not marked by {names}.", { names: others.join(", ") })}</p>`}`
        : html`<p class="quiet">${_("Names and votes are hidden, so that you judge the span alone.")}</p>
            ${disputed}`
    }
    ${mayNest && html`<p class="quiet">${_("To keep it beside a span that it may nest with, press its label's key.")}</p>`}`;
}

/** @type {Purpose} */
export const adjudication = {
  banner: (sheet) => banner(sheet, peopleOf(sheet) ? _("Adjudication") : _("Blind adjudication")),
  origin,
  rivals: rivalsOf,
  tentative: (span, sheet) => (peopleOf(sheet) ? isDisagreement : needsChoice)(span, sheet),

  caption(span, sheet) {
    const [marks, people] = [entryOf(span, sheet)?.marks, peopleOf(sheet)];
    const votes = marks && people && marks.length < people.length && `${marks.length}/${people.length}`;
    return [votes || [], unsetAttributes(span, sheet).map((name) => `${name}?`)].flat().join(" · ");
  },

  // A blind pool says nothing of which spans are safe, so every one is a stop.
  stops(sheet) {
    const left = peopleOf(sheet) ? undecided(sheet) : [];
    return left.length ? left : sheet.editor.spans;
  },

  arrive(sheet) {
    const [first] = undecided(sheet);
    return first ? { ...sheet.editor, selection: onSpan(first) } : sheet.editor;
  },

  unfinished: (sheet) =>
    sheet.editor.spans.some((span) => needsChoice(span, sheet))
      ? _("Some spans still have a rival or a disputed attribute. Keep one with Space, or remove it.")
      : "",
};
