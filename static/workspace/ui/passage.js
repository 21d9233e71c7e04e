// A document's text with its spans, cut into blocks so that an edit redraws only its own.

/** @import { Piece } from "../text/offsets.js" */
/** @import { Editor, Label, Labels, Proposal, Span, Worksheet } from "../types.js" */
/** @import { Mark } from "./block.js" */
import { isFilledIn } from "../editor/carrying.js";
import { isUnsettled } from "../text/like-mentions.js";
import { Passage } from "../text/offsets.js";
import { shownName } from "../text/scheme.js";
import { countLeading } from "../text/sorted.js";
import { keyOf, piecesOf } from "../text/spans.js";
import { BETWEEN_PARTS, Block } from "./block.js";
import { conceptText } from "./concept-options.js";
import { _, attributeText, classes, html, shortened, whySuggested } from "./html.js";

const BLOCK_LENGTH = 2500;

/** @type {WeakMap<Passage, Piece[]>} */
const cuts = new WeakMap();

/** Long texts are cut at a line's end if there is one in reach, else after a sentence, else at a space. @param {Passage} text */
function byLength(text) {
  const within = `[^]{${BLOCK_LENGTH / 4},${BLOCK_LENGTH}}`;
  const block = String.raw`[^]{1,${BLOCK_LENGTH * 1.5}}$|${within}\n|${within}[.!?] |${within}\s|[^]{1,${BLOCK_LENGTH}}`;
  return text.length ? text.find(new RegExp(block, "gu")) : [];
}

/** Each passage starts a block, and is cut by its own length. @param {Passage} text @param {number[]} starts @returns {Piece[]} */
function blocksOf(text, starts) {
  const known = cuts.get(text);
  if (known) return known;
  const inside = starts.filter((start) => start > 0 && start < text.length);
  const edges = [...new Set([0, ...inside, text.length])].sort((one, other) => one - other);
  const pieces = edges.slice(1).flatMap((end, index) => {
    const start = edges[index];
    const own = byLength(inside.length ? new Passage(text.slice(start, end)) : text);
    return own.map(([from, to]) => /** @type {Piece} */ ([start + from, start + to]));
  });
  cuts.set(text, pieces.length ? pieces : [[0, 0]]);
  return blocksOf(text, starts);
}

/** @type {WeakMap<Label, string>} */
const initials = new WeakMap();

/** Before a concept's name a label goes by its initial, unless another such label has the same. @param {Labels} labels @param {Label} label */
function briefly(labels, label) {
  const initialOf = (/** @type {Label} */ one) => [...shownName(one)][0];
  const shares = (/** @type {Label} */ other) =>
    other.id !== label.id && other.concept_ids && !other.merged_into && initialOf(other) === initialOf(label);
  if (!initials.has(label))
    initials.set(label, [...labels.values()].some(shares) ? shownName(label) : initialOf(label));
  return initials.get(label);
}

/** A span's marks, one a fragment. @param {Editor} editor @param {Span} span @param {{caption?: string, tentative?: boolean, proposals?: Proposal[], selected?: boolean, editable?: boolean, wrong?: boolean, noConcept?: string}} how @returns {Mark[]} */
export function marksOf(editor, span, { caption, tentative, proposals = [], selected, editable, wrong, noConcept }) {
  const { labels } = editor;
  const label = labels.get(span.label);
  const named = label?.concept_ids && span.concept;
  const unsettled = editable && isUnsettled(labels, span);
  const doubted = unsettled && span.doubt;
  const concept = named
    ? shortened(conceptText(named), 26) + (doubted ? " ?" : "")
    : noConcept || (unsettled && _("no concept"));
  const name = label && concept ? briefly(labels, label) : shownName(label);
  // A default is left out, so that the other values stand out.
  const written = (/** @type {string} */ value) => shortened(attributeText(value), 24);
  const choices = (label?.attributes ?? []).flatMap(({ name, values, default: usual }) => {
    const value = span.attributes?.[name];
    return (values || proposals.some((one) => one.name === name)) && value && value !== usual ? written(value) : [];
  });
  const reasons = Object.fromEntries(proposals.map((one) => [written(one.value), whySuggested(one)]));
  return piecesOf(span).map((piece, index, all) => {
    const part = all.length > 1 ? ` ${index + 1}/${all.length}` : "";
    const details = index ? [] : [...(concept ? [concept] : []), ...choices, ...(caption ? [caption] : [])];
    return {
      piece,
      key: keyOf(span),
      look: `span c-${label?.colour ?? "slate"} ${classes({ tentative, selected, wrong, unsettled, doubted, filled: named && isFilledIn(editor, span) })}`,
      name: [name + part, ...details].join(BETWEEN_PARTS),
      reasons: proposals.length && !index ? reasons : undefined,
      size: span.end - span.start,
      handles: selected ? ["start", "end"] : undefined,
    };
  });
}

/** The parts of a text that its file had apart, if there are several. @param {Worksheet} worksheet */
export function passagesOf({ sections }) {
  const passages = sections.filter(({ passage }) => passage);
  return passages.length > 1 ? passages : [];
}

/** The text, each block with the marks that reach into it. @param {{worksheet: Worksheet, marks: Mark[]}} props */
export function Blocks({ worksheet, marks }) {
  const { text } = worksheet.editor;
  // A name that the passage before has too is not said again.
  const names = new Map(
    passagesOf(worksheet).map(({ start, title = "" }, at, all) => [start, title === all[at - 1]?.title ? "" : title]),
  );
  const pieces = blocksOf(text, [...names.keys()]);
  const inside = pieces.map(() => /** @type {Mark[]} */ ([]));
  for (const mark of marks) {
    const [start, end] = mark.piece;
    for (let at = countLeading(pieces, ([, to]) => to <= start); pieces[at]?.[0] < end; at++) inside[at].push(mark);
  }
  return pieces.map(
    (piece, at) =>
      html`<${Block} key=${piece[0]} text=${text} piece=${piece} marks=${inside[at]} opens=${names.get(piece[0])} />`,
  );
}

/** The document's text with other spans than its own, only to be read. @param {{worksheet: Worksheet, spans: Span[], caption?: (span: Span) => string}} props */
export function StillPassage({ worksheet, spans, caption }) {
  const marks = spans.flatMap((span) => marksOf(worksheet.editor, span, { caption: caption?.(span) }));
  return html`<div class="passage still"><${Blocks} worksheet=${worksheet} marks=${marks} /></div>`;
}
