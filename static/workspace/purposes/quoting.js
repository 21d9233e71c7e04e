// Annotations as they are named inside a sentence.

/** @import { Annotation, Span, Worksheet } from "../types.js" */
import { isRelation, isSpan } from "../text/annotations.js";
import { nameOfConcept } from "../text/concept-names.js";
import { shownName } from "../text/scheme.js";
import { quoteOf } from "../text/spans.js";
import { attributeText, shortened } from "../ui/html.js";
import { sentenceOf } from "../ui/link-words.js";

/** A span's words, short enough to stand in a sentence. @param {Span} span @param {Worksheet} worksheet */
export const shortQuote = (span, { editor }) => shortened(quoteOf(editor.text, span), 40);

/** Each with its label and details, as the `{spans}` of a message. @param {Annotation[]} annotations @param {Worksheet} worksheet */
export const inWords = (annotations, { editor }) => ({
  spans: annotations
    .map((one) => {
      const name = shownName(editor.labels.get(one.label));
      if (!isSpan(one)) return isRelation(one) ? `“${sentenceOf(editor, one)}”` : name;
      const values = Object.values(one.attributes ?? {}).map(attributeText);
      const details = [name, ...values, one.concept && nameOfConcept(one.concept)].filter(Boolean).join(", ");
      return `“${shortened(quoteOf(editor.text, one))}” (${details})`;
    })
    .join(", "),
});
