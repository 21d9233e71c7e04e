// Revising a pool: blind, or with names and votes.

/** @import { Purpose, Span, Worksheet } from "../types.js" */
import { onSpan } from "../editor/selection.js";
import { conflict } from "../text/spans.js";
import { _, attributeText, html, keys, ngettext } from "../ui/html.js";
import { entryOf, isDisagreement, needsChoice, rivalsOf, undecided, unsetAttributes } from "./pool.js";

/** @param {Worksheet} worksheet @returns {string[] | null} */
const peopleOf = (worksheet) => worksheet.extra.people;

/** What stands above a pool: how much is left to decide, and the keys for it. @param {Worksheet} worksheet @param {string} title */
export function banner(worksheet, title) {
  const left = undecided(worksheet).length;
  const settled = peopleOf(worksheet)
    ? _("Nothing left to settle.")
    : _("Remove what is wrong, and add what is missing.");
  return html`<p class="brief">
    <b>${title}</b>
    <span role="status">${left ? ngettext("{count} span to decide.", "{count} spans to decide.", left) : settled}</span>
    <span>${keys(_("Space"))} ${_("keeps it and drops its rivals")}</span>
    <span>${keys("⌫")} ${_("removes it")}</span>
    ${worksheet.state === "finished" && worksheet.note && html`<q>${worksheet.note}</q>`}
  </p>`;
}

/** @param {Span} span @param {Worksheet} worksheet */
function origin(span, worksheet) {
  const [entry, people] = [entryOf(span, worksheet), peopleOf(worksheet)];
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
  const mayNest = rivalsOf(span, worksheet).some((other) => !conflict(worksheet.editor.labels, span, other));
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
  banner: (worksheet) => banner(worksheet, peopleOf(worksheet) ? _("Adjudication") : _("Blind adjudication")),
  origin,
  rivals: rivalsOf,
  tentative: (span, worksheet) => (peopleOf(worksheet) ? isDisagreement : needsChoice)(span, worksheet),

  caption(span, worksheet) {
    const [marks, people] = [entryOf(span, worksheet)?.marks, peopleOf(worksheet)];
    const votes = marks && people && marks.length < people.length && `${marks.length}/${people.length}`;
    return [votes || [], unsetAttributes(span, worksheet).map((name) => `${name}?`)].flat().join(" · ");
  },

  // A blind pool says nothing of which spans are safe, so every one is a stop.
  stops(worksheet) {
    const left = peopleOf(worksheet) ? undecided(worksheet) : [];
    return left.length ? left : worksheet.editor.spans;
  },

  arrive(worksheet) {
    const [first] = undecided(worksheet);
    return first ? { ...worksheet.editor, selection: onSpan(first) } : worksheet.editor;
  },

  unfinished: (worksheet) =>
    worksheet.editor.spans.some((span) => needsChoice(span, worksheet))
      ? _("Some spans still have a rival or a disputed attribute. Keep one with Space, or remove it.")
      : "",
};
