// The commands that make and change links and categories. Keeping and removing them is as for spans, in reducer.js.

/** @import { Category, CategoryEdit, Edit, Editor, Relation, RelationEdit } from "../types.js" */
/** @import { Result } from "./step.js" */
import { relationToday } from "../text/aliases.js";
import { endOn, keyOfOne, pairOf, reversed, spansJoinedBy, twinOf } from "../text/annotations.js";
import { mentionsByConcept } from "../text/concepts.js";
import { editOf } from "../text/edits.js";
import { allows, exclude, joins, labelName } from "../text/scheme.js";
import { overlaps, samePlace } from "../text/spans.js";
import { falloutOf } from "./fallout.js";
import { onAnnotation, selectedLink, vacated } from "./selection.js";
import { step, touching } from "./step.js";

/** Whether the scheme allows it. Concepts go by the labels of their mentions, where they have any. @param {Editor} editor @param {Relation} link */
export function fits({ labels, spans }, link) {
  const label = labels.get(link.label);
  if (!label || !allows(labels, link)) return false;
  const [heads, tails] = [link.head, link.tail].map((end) =>
    typeof end === "string"
      ? mentionsByConcept(spans)
          .get(end)
          ?.map((span) => labelName(labels, span))
      : undefined,
  );
  return !heads || !tails || heads.some((head) => tails.some((tail) => joins(label, head, tail)));
}

/** The link with this label, turned round if the label joins its ends only that way. @param {Editor} editor @param {Relation} link @param {string} label */
export const withLabel = (editor, link, label) =>
  [link, reversed(link)].map(({ head, tail }) => ({ label, head, tail })).find((one) => fits(editor, one));

/** The edits that put `after` in the place of `before`. If it is there already, `before` just goes. @param {Editor} editor @param {Relation | null} before @param {Relation} after */
function linking(editor, before, after) {
  const twin = twinOf(editor, after, "relation");
  if (!twin) return [editOf(before, after)];
  return before && before !== twin ? [editOf(before, null)] : [];
}

/** @param {Editor} editor @param {string} gesture @param {Relation | null} before @param {Relation | undefined} link @returns {Result} */
function placeLink(editor, gesture, before, link) {
  if (!link || !allows(editor.labels, link)) return { editor };
  const after = relationToday(editor.labels, { label: link.label, head: link.head, tail: link.tail });
  const selection = before ? onAnnotation(after) : editor.selection;
  return step(touching(editor, after), gesture, linking(editor, before, after), selection);
}

export const linkCommands = {
  /** The selection stays, so that more links can follow from the same span. @param {Editor} editor @param {Relation} link */
  link: (editor, link) => placeLink(editor, "link", null, link),

  /** Removes a link, whatever is selected. @param {Editor} editor @param {Relation} link @returns {Result} */
  unlink(editor, link) {
    const { selection } = editor;
    return step(
      editor,
      "remove",
      [editOf(link, null)],
      selection.key === keyOfOne(link) ? vacated(selection) : selection,
    );
  },

  /** The same for a link that is not selected, so the person is told which one went. @param {Editor} editor @param {Relation} link @returns {Result} */
  takeBackLink(editor, link) {
    const result = linkCommands.unlink(editor, link);
    return { ...result, editor: { ...result.editor, fallout: { ...falloutOf(editor, []), unlinked: [link] } } };
  },

  /** @param {Editor} editor @param {string} label @returns {Result} */
  relabelLink(editor, label) {
    const link = selectedLink(editor);
    return link ? placeLink(editor, "relabel", link, withLabel(editor, link, label)) : { editor };
  },

  /** @param {Editor} editor @returns {Result} */
  reverse(editor) {
    const link = selectedLink(editor);
    return link ? placeLink(editor, "reverse", link, reversed(link)) : { editor };
  },
};

/** The edits that give the document this category, in the place of any that it excludes. @param {Editor} editor @param {Category} category */
function categorising(editor, category) {
  const rivals = editor.categories.filter((other) => exclude(editor.labels, category, other));
  if (twinOf(editor, category, "category")) return rivals.map((rival) => editOf(rival, null));
  return [...rivals.slice(1).map((rival) => editOf(rival, null)), editOf(rivals[0] ?? null, category)];
}

/**
 * Gives or takes a category. In a one-of group the key is an answer, so it confirms a suggestion and does not remove it.
 * @param {Editor} editor @param {{label: string, tentative?: boolean}} choice @returns {Result}
 */
export function categorise(editor, { label, tentative }) {
  const [category, { one_of: oneOf, required } = {}] = [{ label }, editor.labels.get(label)?.group];
  const edits = categorising(editor, category);
  const follows = editor.selection.of === "category";
  if (edits.length || (oneOf && (tentative || required)))
    return step(touching(editor, category), "categorise", edits, follows ? onAnnotation(category) : editor.selection);
  const removal = editOf(twinOf(editor, category, "category") ?? null, null);
  return step(editor, "remove", [removal], follows ? vacated(editor.selection) : editor.selection);
}

/** The link on today's spans, if another tab has resized or re-labelled its own. @param {Editor} editor @param {Relation} link @returns {Relation} */
function onTodaysSpans(editor, link) {
  const [head = link.head, tail = link.tail] = spansJoinedBy(link).map((end) => {
    const heirs = editor.spans.filter((span) => (span.label === end.label ? overlaps : samePlace)(span, end));
    return endOn(twinOf(editor, end) ?? (heirs.length === 1 ? heirs[0] : end));
  });
  return relationToday(editor.labels, { ...link, head, tail });
}

/** Makes as much of an edit that met a conflict as is not so already. @param {Editor} editor @param {RelationEdit | CategoryEdit} edit @returns {Result} */
export function insistOn(editor, edit) {
  /** @type {Edit[]} */
  let edits = [];
  if (edit.of === "category") {
    const held = edit.before && twinOf(editor, edit.before, edit.of);
    edits = edit.after ? categorising(editor, edit.after) : held ? [editOf(held, null)] : [];
  } else {
    const [before, after] = [edit.before, edit.after].map((link) => link && onTodaysSpans(editor, link));
    const there = editor.relations.filter((link) => before && pairOf(link) === pairOf(before));
    const held = (before && twinOf(editor, before, edit.of)) ?? (there.length === 1 ? there[0] : null);
    if (after) edits = allows(editor.labels, after) ? linking(editor, held, after) : [];
    else if (held) edits = [editOf(held, null)];
  }
  return step(editor, "insist", edits, editor.selection.of ? vacated(editor.selection) : editor.selection);
}
