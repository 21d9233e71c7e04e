// What sets the worksheets of one purpose apart from plain labelling. A purpose is one module here, and one line below.

/** @import { Purpose, Span, Worksheet } from "../types.js" */
import { keyOf } from "../text/spans.js";
import { adjudication } from "./adjudication.js";
import { consensus } from "./consensus.js";
import { training } from "./training.js";

/** @type {Record<string, Purpose>} */
const PURPOSES = { adjudication, consensus, training };

/** The hooks of its purpose. Plain labelling has none. @param {Pick<Worksheet, "purpose">} worksheet @returns {Purpose} */
export const purposeOf = (worksheet) => PURPOSES[worksheet.purpose] ?? {};

/** Whether suggestions are held back to measure them. @param {Pick<Worksheet, "purpose" | "condition" | "round">} worksheet */
export const isControl = ({ purpose, condition, round }) =>
  purpose === "label" && condition === "scratch" && round === 1;

/** Whether the span is a suggestion that nobody has touched. @param {Worksheet} worksheet @returns {(span: Span) => boolean} */
export function tentativeIn(worksheet) {
  const { tentative } = purposeOf(worksheet);
  if (tentative) return (span) => tentative(span, worksheet);
  // A later round starts from the person's own work.
  if (worksheet.state === "finished" || worksheet.round > 1) return () => false;
  const untouched = new Set(worksheet.shown.spans.map(keyOf));
  for (const key of worksheet.editor.kept) untouched.delete(key);
  return (span) => untouched.has(keyOf(span));
}
