// The text that a person works on, with its spans, the selection and their questions marked on it.

/** @import { Piece } from "../text/offsets.js" */
/** @import { Worksheet } from "../types.js" */
/** @import { Mark } from "./block.js" */
import { selectedWords } from "../editor/selection.js";
import { purposeOf } from "../purposes/index.js";
import { keyOf } from "../text/spans.js";
import { classes, html } from "./html.js";
import { Blocks, marksOf } from "./passage.js";
import { tentativeIn } from "./tentative.js";

/** @param {{worksheet: Worksheet, active: boolean, draft?: Piece, echoes?: Piece[]}} props the draft is a span's new extent while it is dragged */
export function WorksheetText({ worksheet, active, draft, echoes = [] }) {
  const { editor } = worksheet;
  const [tentative, { caption }] = [tentativeIn(worksheet), purposeOf(worksheet)];
  const words = active ? (draft ?? selectedWords(editor)) : undefined;
  /** @type {Mark[]} */
  const marks = [
    ...editor.spans.flatMap((span) => {
      const selected =
        active && !draft && span.start === editor.selection.start && keyOf(span) === editor.selection.key;
      return marksOf(editor, span, { caption: caption?.(span, worksheet), tentative: tentative(span), selected });
    }),
    ...echoes.map((piece) => ({ piece, look: "echo" })),
    ...worksheet.questions.map(
      ({ start, end, answer }) =>
        /** @type {Mark} */ ({ piece: [start, end], look: classes({ asked: true, answered: answer }) }),
    ),
  ];
  if (words) marks.push({ piece: words, look: "chosen selected", handles: ["start", "end"] });
  return html`<${Blocks} editor=${editor} marks=${marks} />`;
}
