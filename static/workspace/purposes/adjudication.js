// Revising a pool: blind, or with names and votes.

/** @import { App } from "../app.js" */
/** @import { Annotation, Purpose, Span, Worksheet } from "../types.js" */
import { caret, nextStop } from "../editor/selection.js";
import { allOf, isRelation, isSpan, pairOf, twinOf } from "../text/annotations.js";
import { nameOfConcept, NO_CONCEPT } from "../text/concept-names.js";
import { _, attributeText, html, keys, ngettext } from "../ui/html.js";
import { handedOn } from "./handing-on.js";
import {
  awaitsId,
  entryOf,
  hasLoneId,
  idsGiven,
  isDisagreement,
  lacksConcept,
  needsChoice,
  ripe,
  rivalsOf,
  undecided,
  unsetAttributes,
} from "./pool.js";
import { shortQuote } from "./quoting.js";
import { clash, linkToday, withBothEnds } from "./survey.js";

/** @param {Worksheet} worksheet @returns {string[] | null} */
const peopleOf = (worksheet) => worksheet.extra.people;

/** How many of each kind are left. @param {Annotation[]} left */
function toDecide(left) {
  const [spans, links] = [left.filter(isSpan).length, left.filter(isRelation).length];
  const categories = left.length - spans - links;
  const sentences = [
    spans && ngettext("{count} span to decide.", "{count} spans to decide.", spans),
    links && ngettext("{count} link to decide.", "{count} links to decide.", links),
    categories && ngettext("{count} category to decide.", "{count} categories to decide.", categories),
  ];
  return sentences.filter(Boolean).join(" ");
}

/** What stands above a pool: how much is left to decide, and the keys for it. @param {Worksheet} worksheet @param {App} app @param {string} title */
export function banner(worksheet, app, title) {
  const disputedIds = worksheet.editor.spans.some((span) => awaitsId(span, worksheet));
  const settled = peopleOf(worksheet)
    ? _("Nothing left to settle.")
    : _("Remove what is wrong, and add what is missing.");
  return html`<p class="brief">
    <b>${title}</b>
    <span role="status">${toDecide(undecided(worksheet)) || settled}</span>
    <span>${keys(_("Space"))} ${_("keeps this version and drops the others")}</span>
    <span>${keys("⌫")} ${_("removes it")}</span>
    ${disputedIds && html`<span>${app.concepts.keys.candidates.slice(0, 2).map((key) => keys(key))} ${_("choose its concept")}</span>`}
    ${worksheet.state === "finished" && worksheet.note && html`<q>${worksheet.note}</q>`}
  </p>`;
}

/** Who left it out, and who could not have drawn it. @param {Annotation} one @param {string[]} others @param {Worksheet} worksheet */
function dissent(one, others, worksheet) {
  const able = isRelation(one) ? withBothEnds(one, worksheet) : others;
  const [against, unable] = [true, false].map((is) => others.filter((name) => able.includes(name) === is).join(", "));
  return [
    against && html`<p class="quiet">${_("Not marked by {names}.", { names: against })}</p>`,
    unable && html`<p class="quiet">${_("{names} did not mark both of its ends.", { names: unable })}</p>`,
  ];
}

/** @param {Annotation} one @param {Worksheet} worksheet */
function origin(one, worksheet) {
  const [entry, people] = [entryOf(one, worksheet), peopleOf(worksheet)];
  const marks = entry?.marks ?? [];
  const others = people?.filter((name) => !marks.some(({ by }) => by === name)) ?? [];
  const said = marks.map(({ by, attributes = {}, concept }) => {
    const details = [...Object.values(attributes).map(attributeText), concept && nameOfConcept(concept)]
      .filter(Boolean)
      .join(" · ");
    return html`<li><b>${by}</b> <span class="quiet">${details}</span></li>`;
  });
  const disputed = Object.entries(entry?.disputed ?? {}).map(
    ([name, values]) =>
      html`<p>
        ${_("Values given for {name}: {values}.", { name: attributeText(name), values: values.map(attributeText).join(", ") })}
      </p>`,
  );
  const concepts = entry?.concepts?.map((id) => (id ? nameOfConcept(id) : _("none"))).join("; ");
  const hidden = isSpan(one)
    ? _("Names and votes are hidden, so that you judge the span alone.")
    : _("Names and votes are hidden, so that you judge by the text alone.");
  const mayShare = rivalsOf(one, worksheet).some((other) => !clash(worksheet.editor, one, other));
  const howToShare = isSpan(one)
    ? _("To keep it beside a span that it may nest with, press its label's key.")
    : _("To keep it beside another link between these two, press its label's key.");
  return html`<h3>${_("Who marked it")}</h3>
    ${
      people
        ? html`<ul class="voters">
              ${said}
            </ul>
            ${dissent(one, others, worksheet)}`
        : html`<p class="quiet">${hidden}</p>
            ${disputed} ${concepts && html`<p>${_("Concepts given: {concepts}.", { concepts })}</p>`}`
    }
    ${mayShare && html`<p class="quiet">${howToShare}</p>`}`;
}

/** @param {Span} span @param {Worksheet} worksheet */
const chooseAnId = (span, worksheet) =>
  _("“{quote}” was given different concepts. Choose one.", { quote: shortQuote(span, worksheet) });

/** @param {Annotation} open @param {Worksheet} worksheet */
function howToDecide(open, worksheet) {
  if (isSpan(open) && !rivalsOf(open, worksheet).length) {
    const quote = shortQuote(open, worksheet);
    if (awaitsId(open, worksheet)) return chooseAnId(open, worksheet);
    if (hasLoneId(open, worksheet))
      return _("Not everyone gave “{quote}” a concept. Keep it with Space, or choose another.", { quote });
  }
  if (isSpan(open))
    return _(
      "Some spans still have a rival version, or a disputed attribute. Keep the right one with Space, or remove it.",
    );
  return isRelation(open)
    ? _("Some links still have a rival version. Keep the right one with Space, or remove it.")
    : _("Only one of these categories can stay. Press the key of the right one.");
}

/** @type {Purpose} */
export const adjudication = {
  banner: (worksheet, app) => banner(worksheet, app, peopleOf(worksheet) ? _("Adjudication") : _("Blind adjudication")),
  origin,
  rivals: rivalsOf,
  alongside: handedOn,
  livesOn: (link, worksheet) => !!twinOf(worksheet.editor, linkToday(link, worksheet), "relation"),
  tentative: (one, worksheet) => (peopleOf(worksheet) ? isDisagreement : needsChoice)(one, worksheet),

  concepts(span, worksheet) {
    const marks = entryOf(span, worksheet)?.marks ?? [];
    return idsGiven(span, worksheet).map((concept) => {
      const note = marks.flatMap((mark) => (mark.concept === concept ? mark.by : [])).join(", ");
      const name = concept === NO_CONCEPT ? _("No concept fits") : nameOfConcept(concept);
      return { ...worksheet.extra.meanings?.[concept], concept, name, note: note || _("Given by an annotator") };
    });
  },

  isBlind: (worksheet) => !peopleOf(worksheet),
  leftOpen: (one, worksheet) => (isSpan(one) && awaitsId(one, worksheet) ? chooseAnId(one, worksheet) : ""),

  drawn: (span, worksheet) =>
    awaitsId(span, worksheet) ? { noConcept: _("{count} concepts", { count: idsGiven(span, worksheet).length }) } : {},

  caption(one, worksheet) {
    const [marks, people] = [entryOf(one, worksheet)?.marks, peopleOf(worksheet)];
    const votes = marks && people && marks.length < people.length && `${marks.length}/${people.length}`;
    // A span that awaits an id says so by itself.
    const isInDoubt = (lacksConcept(one, worksheet) && !awaitsId(one, worksheet)) || hasLoneId(one, worksheet);
    const unset = [...unsetAttributes(one, worksheet), ...(isInDoubt ? [_("Concept")] : [])];
    return [votes || [], unset.map((name) => `${name}?`)].flat().join(" · ");
  },

  // A blind pool says nothing of what is safe, so everything is a stop.
  stops(worksheet) {
    const left = peopleOf(worksheet) ? undecided(worksheet) : [];
    return left.length ? left : ripe(worksheet);
  },

  arrive(worksheet) {
    const [left, atStart] = [undecided(worksheet), { ...worksheet.editor, selection: caret(0) }];
    return left.length ? { ...atStart, selection: nextStop(atStart, 1, left) } : worksheet.editor;
  },

  unfinished(worksheet) {
    const open = allOf(worksheet.editor).find((one) => needsChoice(one, worksheet));
    return open && { open, notice: howToDecide(open, worksheet) };
  },

  // Links on the same ends have each been kept on purpose by now, which the server cannot see.
  submits: ({ editor: { relations } }) =>
    new Set(relations.map(pairOf)).size < relations.length ? { gesture: "keep rivals" } : {},
};
