// The text that a person works on, with its spans, the selection and their questions marked on it.

/** @import { App } from "../app.js" */
/** @import { Piece } from "../text/offsets.js" */
/** @import { Relation, Span, Worksheet } from "../types.js" */
/** @import { Mark } from "./block.js" */
import { justOffered } from "../editor/offered.js";
import { linksOf } from "../editor/link-ends.js";
import { selectedLink, selectedSpan, selectedWords } from "../editor/selection.js";
import { purposeOf } from "../purposes/index.js";
import { spansJoinedBy } from "../text/annotations.js";
import { mentionsByConcept } from "../text/concepts.js";
import { keyOf } from "../text/spans.js";
import { Arcs } from "./arcs.js";
import { classes, html } from "./html.js";
import { targetsOf } from "./linking.js";
import { Blocks, marksOf } from "./passage.js";
import { tentativeIn, tentativeValues } from "./tentative.js";

/** The keys of the spans at these links' ends, with every mention of an end that is a concept. @param {Span[]} spans @param {Relation[]} links */
function keysAtEnds(spans, links) {
  const concepts = new Set(links.flatMap(({ head, tail }) => (typeof head === "string" ? [head, `${tail}`] : [])));
  const mentions = [...concepts].flatMap((id) => mentionsByConcept(spans).get(id) ?? []);
  return new Set([...links.flatMap(spansJoinedBy), ...mentions].map(keyOf));
}

/** @param {{app: App, worksheet: Worksheet, active: boolean, draft?: Piece, echoes?: Piece[]}} props the draft is a span's new extent while it is dragged */
export function WorksheetText({ app, worksheet, active, draft, echoes = [] }) {
  const { editor } = worksheet;
  const { spans, relations } = editor;
  const [tentative, { caption, drawn }] = [tentativeIn(worksheet), purposeOf(worksheet)];
  const words = active ? (draft ?? selectedWords(editor)) : undefined;
  const [chosen, link] = active && !draft ? [selectedSpan(editor), selectedLink(editor)] : [];
  const inView = link ? [link] : chosen ? linksOf(relations, chosen) : active && !draft ? justOffered(editor) : [];
  const [linked, own, joined] = [relations, relations.filter((one) => !tentative(one)), inView].map((links) =>
    keysAtEnds(spans, links),
  );
  const editable = !app.session.isLocked(worksheet);
  const targets = active ? targetsOf(app, editor) : undefined;

  /** What links add to a span's first mark. @param {Mark} mark @param {number} index @returns {Mark} */
  const withLinks = (mark, index) => {
    const key = mark.key ?? "";
    const target = targets?.get(key);
    const look = classes({
      joined: !targets && joined.has(key),
      "at-end": link && joined.has(key),
      passed: targets && !target && key !== app.view.linking?.from,
      made: target?.made,
      "asked-for": target?.asked,
    });
    const sign = linked.has(key) ? (own.has(key) ? "own" : "suggested") : undefined;
    return { ...mark, look: `${mark.look} ${look}`, ...(!index && { badge: target?.key, linked: sign }) };
  };
  /** @type {Mark[]} */
  const marks = [
    ...spans.flatMap((span) => {
      const how = {
        ...drawn?.(span, worksheet),
        caption: caption?.(span, worksheet),
        tentative: tentative(span),
        proposals: tentativeValues(worksheet, span),
        selected: span === chosen,
        editable,
      };
      return relations.length || targets ? marksOf(editor, span, how).map(withLinks) : marksOf(editor, span, how);
    }),
    ...echoes.map((piece) => ({ piece, look: "echo" })),
    ...worksheet.questions.map(
      ({ start, end, answer }) =>
        /** @type {Mark} */ ({ piece: [start, end], look: classes({ asked: true, answered: answer }) }),
    ),
  ];
  if (words) marks.push({ piece: words, look: "chosen selected", handles: ["start", "end"] });
  const pointer = active ? app.view.linking?.pointer : undefined;
  return html`<${Blocks} worksheet=${worksheet} marks=${marks} />
    ${(inView.length > 0 || pointer) && html`<${Arcs} editor=${editor} links=${inView} isTentative=${tentative} named=${!targets} pointer=${pointer} />`}`;
}
