// What the server offers for the spans that a person has just added: what to ask about, and putting the answer in.
// That is no step of the person's. It joins the steps that made the spans, so one undo takes back both.

/** @import { Edit, Editor, End, Relation, Span, SpanEdit } from "../types.js" */
/** @import { Result } from "./step.js" */
import { relationToday } from "../text/aliases.js";
import { conceptsOf, endOn, pairOf, spansJoinedBy, twinOf } from "../text/annotations.js";
import { mentionsByConcept } from "../text/concepts.js";
import { applyEdits, isOfSpan, ownEdits } from "../text/edits.js";
import { joinAlike } from "../text/followed.js";
import { labelName, mayEndAt, ofKind } from "../text/scheme.js";
import { keyOf, same } from "../text/spans.js";
import { fits } from "./links-and-categories.js";
import { withExactProposals } from "./proposals.js";
import { amend } from "./step.js";

/** @typedef {{values: Span[], links: Relation[]}} Answer `values` are the spans asked about, each with what is proposed */

/** The ends that stand on a span: itself, and its concepts. @param {Span} span @returns {End[]} */
const endsOn = (span) => [endOn(span), ...conceptsOf(span)];

/**
 * The spans that these edits add or re-label, if they take values or links, and the concepts that they are the first to mention.
 * @param {Editor} before @param {Edit[]} edits @returns {End[]}
 */
export function newEnds({ labels, spans }, edits) {
  const linkLabels = ofKind([...labels.values()], "relation");
  /** @param {Span} span @param {"spans" | "concepts"} sort */
  const takesLinks = (span, sort) =>
    linkLabels.some((label) => (label.between ?? "spans") === sort && mayEndAt(label, labelName(labels, span)));
  return edits.filter(isOfSpan).flatMap(({ before, after }) => {
    if (!after) return [];
    const takesAny = labels.get(after.label)?.attributes?.length || takesLinks(after, "spans");
    const concepts = takesLinks(after, "concepts") ? conceptsOf(after) : [];
    return [
      ...(before?.label !== after.label && takesAny ? [endOn(after)] : []),
      ...concepts.filter((id) => !mentionsByConcept(spans).has(id)),
    ];
  });
}

/** By end, the place of the latest step that made it. @param {Editor} editor @returns {Map<string, number>} */
const stepsOfEnds = ({ done }) =>
  new Map(
    done.flatMap((step, index) =>
      step.filter(isOfSpan).flatMap(({ before, after }) => {
        const [had, made] = [before, after].map((span) => (span ? endsOn(span).map(String) : []));
        return made.filter((end) => !had.includes(end)).map((end) => /** @type {const} */ ([end, index]));
      }),
    ),
  );

/** A span whose values the person has set or accepted since is left alone. @param {Editor} editor @param {Span[]} values @returns {SpanEdit[]} */
function valueEdits(editor, values) {
  const madeIn = stepsOfEnds(editor);
  return values.flatMap((told) => {
    const [before, step] = [twinOf(editor, told), madeIn.get(`${endOn(told)}`)];
    if (!before || step === undefined || editor.accepted.includes(keyOf(before))) return [];
    const [making, ...since] = editor.done
      .slice(step)
      .flat()
      .filter(isOfSpan)
      .filter(({ after }) => after && keyOf(after) === keyOf(before));
    if (since.some(({ before: old, after: now }) => old && now && !same({ ...old, concept: now.concept }, now)))
      return [];
    const after = withExactProposals(editor, before, making.before, told.proposed ?? []);
    const isAsTold = same(before, after) && JSON.stringify(before.proposed) === JSON.stringify(after.proposed);
    return isAsTold ? [] : { before, after, offered: true };
  });
}

/** What the person has linked or unlinked stays as it is. @param {Editor} editor @param {Relation[]} links @returns {{editor: Editor, edits: Edit[]}} */
function withLinks(editor, links) {
  const [madeIn, done] = [stepsOfEnds(editor), [...editor.done]];
  const removed = ownEdits(done.flat()).flatMap((edit) => (edit.of === "relation" && edit.before) || []);
  const linked = new Set(editor.relations.map(pairOf));
  const isMentioned = (/** @type {End} */ end) => typeof end !== "string" || mentionsByConcept(editor.spans).has(end);
  /** @type {Edit[]} */
  const edits = [];
  for (const after of links.map((link) => relationToday(editor.labels, link))) {
    const ends = [after.head, after.tail];
    const step = Math.max(...ends.map((end) => madeIn.get(`${end}`) ?? -1));
    const stands = ends.every(isMentioned) && spansJoinedBy(after).every((end) => twinOf(editor, end));
    const isDecided = linked.has(pairOf(after)) || removed.some((one) => joinAlike(one, after));
    if (step < 0 || !stands || isDecided || !fits(editor, after)) continue;
    edits.push({ before: null, after, of: "relation", offered: true });
    done[step] = [...done[step], ...edits.slice(-1)];
  }
  const annotations = applyEdits(editor, edits);
  return annotations ? { editor: { ...editor, ...annotations, done }, edits } : { editor, edits: [] };
}

/** Puts in as much of the answer as still fits. After an undo nothing does. @param {Editor} editor @param {Answer} answer @returns {Result} */
export function offer(editor, { values, links }) {
  if (editor.undone.length) return { editor };
  const ofValues = valueEdits(editor, values);
  const amended = amend(editor, ofValues);
  const linked = withLinks(amended ?? editor, links);
  const edits = [...(amended ? ofValues : []), ...linked.edits];
  return edits.length ? { editor: linked.editor, edits, gesture: "offer" } : { editor };
}

/** The links that came with the latest step. @param {Editor} editor */
export const justOffered = (editor) =>
  (editor.done.at(-1) ?? []).flatMap(
    (edit) => (edit.of === "relation" && edit.offered && edit.after && twinOf(editor, edit.after, edit.of)) || [],
  );
