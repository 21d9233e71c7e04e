/** @import { Span, Worksheet } from "../types.js" */
import { quoteOf } from "../text/spans.js";
import { shortened } from "../ui/html.js";

/** A span's words, short enough to stand in a sentence. @param {Span} span @param {Worksheet} worksheet */
export const shortQuote = (span, { editor }) => shortened(quoteOf(editor.text, span), 40);
