// When a span of a pool gives way to a rival, or an id to another, the links that stood on it go over to that rival.

/** @import { Edit, End, Span, Worksheet } from "../types.js" */
import { selectedSpan } from "../editor/selection.js";
import { conceptsOf, relationKey, twinOf } from "../text/annotations.js";
import { editOf, isOfSpan, keysEdited, spansAfter } from "../text/edits.js";
import { allows } from "../text/scheme.js";
import { keyOf } from "../text/spans.js";
import { idsGiven, lacksConcept } from "./pool.js";
import { standIn, survey, withEnds } from "./survey.js";

/** What each span that the edits drop or change becomes, by its key. @param {Edit[]} edits @param {Worksheet} worksheet */
function heirsOf(edits, worksheet) {
  const { editor } = worksheet;
  const own = edits.filter(isOfSpan);
  const edited = keysEdited(own);
  const stays = (/** @type {Span | undefined} */ span) => span && !edited.has(keyOf(span));
  const chosen = /** @type {Span[]} */ ([
    ...own.flatMap(({ after }) => after ?? []),
    ...[selectedSpan(editor)].filter(stays),
  ]);
  return new Map(
    own.flatMap(({ before, after }) => {
      if (!before) return [];
      const rivals = /** @type {Span[]} */ (survey(worksheet).rivals.get(twinOf(editor, before) ?? before) ?? []);
      const heir = after ?? standIn(before, chosen) ?? standIn(before, rivals.filter(stays));
      return [[keyOf(before), { span: before, heir, isDropped: !after }]];
    }),
  );
}

/** For each concept that loses its last mention, the one concept of that mention's heir, or "". @param {Span[]} spans @param {ReturnType<typeof heirsOf>} heirs */
function conceptsAfter(spans, heirs) {
  const mentioned = new Set(spans.flatMap((span) => (heirs.get(keyOf(span))?.isDropped ? [] : conceptsOf(span))));
  /** @type {Map<End, string>} */
  const successors = new Map();
  for (const { span, heir } of heirs.values()) {
    const [successor = "", ...others] = heir ? conceptsOf(heir) : [];
    for (const concept of conceptsOf(span))
      if (!mentioned.has(concept) && !successors.get(concept)) successors.set(concept, others.length ? "" : successor);
  }
  return successors;
}

/** For each disputed id that the edits leave with no span to have it, the one id that was chosen instead, or "". @param {Edit[]} edits @param {Worksheet} worksheet */
function idsPassedOver(edits, worksheet) {
  const given = (/** @type {Span} */ span) =>
    lacksConcept(span, worksheet)
      ? idsGiven(span, worksheet).flatMap((concept) => conceptsOf({ ...span, concept }))
      : [];
  const left = spansAfter(worksheet.editor.spans, edits.filter(isOfSpan));
  const possible = new Set(left.flatMap((span) => [...conceptsOf(span), ...given(span)]));
  /** @type {Map<End, string>} */
  const successors = new Map();
  for (const { span, heir, isDropped } of heirsOf(edits, worksheet).values()) {
    const chosen = heir ? conceptsOf(heir) : [];
    // A span that was only resized or re-labelled has still to be given its id.
    for (const id of isDropped || heir?.concept ? given(span) : [])
      if (!possible.has(id)) successors.set(id, chosen.length === 1 ? chosen[0] : "");
  }
  return successors;
}

/** The edits that move the links of those ids, or remove them. @param {Edit[]} edits @param {Worksheet} worksheet */
function ofIdsPassedOver(edits, worksheet) {
  const { editor } = worksheet;
  const successors = idsPassedOver(edits, worksheet);
  /** The gesture sees to the links of these by itself. @type {Set<End>} */
  const inHand = new Set(edits.filter(isOfSpan).flatMap(({ before }) => (before ? conceptsOf(before) : [])));
  const taken = new Set(editor.relations.map(relationKey));
  return editor.relations.flatMap((link) => {
    const ends = [link.head, link.tail];
    if (!ends.some((end) => successors.has(end)) || ends.some((end) => inHand.has(end))) return [];
    const [head, tail] = [link.head, link.tail].map((end) => successors.get(end) ?? end);
    const moved = withEnds(editor, { ...link, head, tail }, (span) => span);
    const isNew = head && tail && head !== tail && !taken.has(relationKey(moved));
    taken.add(relationKey(moved));
    return editOf(link, isNew ? moved : null);
  });
}

/** The edits that keep links where they belong, as rivals and ids give way. @param {Edit[]} edits @param {Worksheet} worksheet */
export function handedOn(edits, worksheet) {
  if (!worksheet.editor.relations.length) return [];
  return [...ofIdsPassedOver(edits, worksheet), ...ofDroppedSpans(edits, worksheet)];
}

/** The edits that move the links of spans that give way. Any other link on a dropped span goes with it, as always. @param {Edit[]} edits @param {Worksheet} worksheet */
function ofDroppedSpans(edits, worksheet) {
  const { editor } = worksheet;
  if (!edits.some((edit) => isOfSpan(edit) && !edit.after)) return [];
  const heirs = heirsOf(edits, worksheet);
  const concepts = conceptsAfter(editor.spans, heirs);
  const heirOf = (/** @type {Span} */ span) => heirs.get(keyOf(span))?.heir;
  const taken = new Set(editor.relations.map(relationKey));
  return editor.relations.flatMap((link) => {
    const [head, tail] = [link.head, link.tail].map((end) => concepts.get(end) ?? end);
    const moved = withEnds(editor, { ...link, head, tail }, (span) =>
      heirs.get(keyOf(span))?.isDropped ? heirOf(span) : span,
    );
    const atLast = withEnds(editor, moved, heirOf); // a span that the gesture changes takes its links along by itself
    if (!head || !tail || taken.has(relationKey(moved))) return [];
    if (![moved, atLast].every((one) => allows(editor.labels, one))) return [];
    taken.add(relationKey(moved));
    // The gesture itself removes the links of a concept that it leaves without a mention.
    return [editOf(typeof head === "string" ? null : link, moved)];
  });
}
