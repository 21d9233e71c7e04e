// When a span of a pool gives way to a rival, the links that stood on it go over to that rival.

/** @import { Edit, End, Span, Worksheet } from "../types.js" */
import { selectedSpan } from "../editor/selection.js";
import { editOf } from "../editor/step.js";
import { conceptsOf, relationKey, twinOf } from "../text/annotations.js";
import { isOfSpan } from "../text/edits.js";
import { allows } from "../text/scheme.js";
import { keyOf } from "../text/spans.js";
import { standIn, survey, withEnds } from "./survey.js";

/** What each span that the edits drop or change becomes, by its key. @param {Edit[]} edits @param {Worksheet} worksheet */
function heirsOf(edits, worksheet) {
  const { editor } = worksheet;
  const own = edits.filter(isOfSpan);
  const edited = new Set(own.flatMap(({ before }) => (before ? keyOf(before) : [])));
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

/** The edits that move those links. Any other link on a dropped span goes with it, as always. @param {Edit[]} edits @param {Worksheet} worksheet */
export function handedOn(edits, worksheet) {
  const { editor } = worksheet;
  if (!editor.relations.length || !edits.some((edit) => isOfSpan(edit) && !edit.after)) return [];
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
