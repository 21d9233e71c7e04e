// Links in words: as a sentence, and why the scheme forbids one.

/** @import { Editor, Label, Labels, Relation, Span } from "../types.js" */
import { conceptsOf, spansJoinedBy } from "../text/annotations.js";
import { conceptName } from "../text/concepts.js";
import { labelName, mayEndAt, ofKind, shownName } from "../text/scheme.js";
import { quoteOf } from "../text/spans.js";
import { _, shortened } from "./html.js";

/** @typedef {Pick<Editor, "text" | "labels" | "spans">} Context */

/** A label's name as it reads inside a sentence: Has_Dose is "has dose", and CID stays. @param {Label | undefined} label */
export const verbOf = (label) =>
  (label?.name ?? "?").replaceAll("_", " ").replace(/(?<!\p{L})\p{Lu}(?=\p{Ll})/gu, (capital) => capital.toLowerCase());

/** The words of its head, its label and its tail. @param {Context} context @param {Relation} link */
export function partsOf(context, link) {
  const spans = spansJoinedBy(link);
  const [head, tail] = [link.head, link.tail].map((end, side) =>
    shortened(typeof end === "string" ? conceptName(context, end) || end : quoteOf(context.text, spans[side]), 40),
  );
  return [head, verbOf(context.labels.get(link.label)), tail];
}

/** Such as "metformin has dose 500 mg". @param {Context} context @param {Relation} link */
export const sentenceOf = (context, link) => partsOf(context, link).join(" ");

/** What a link's label may join. @param {Labels} labels @param {Label} label */
export function ruleOf(labels, { name, heads, tails, directed = true, between }) {
  const ofSpans = ofKind([...labels.values()], "span");
  const shown = (/** @type {string} */ end) =>
    ofSpans.find((one) => one.name === end && !one.merged_into)?.short || end;
  const [from, to] = [heads, tails].map((names) => names?.map(shown).join(" / ") || _("any label"));
  if (between === "concepts") return _("“{name}” links concepts: {from} with {to}.", { name, from, to });
  return directed
    ? _("“{name}” leads only from {from} to {to}.", { name, from, to })
    : _("“{name}” has no direction, and links {from} with {to}.", { name, from, to });
}

/** Why no link can join these two spans, or start at the first. @param {Context} context @param {Label[]} linkLabels @param {Span} from @param {Span} [to] */
export function whyNoLink({ labels, text }, linkLabels, from, to) {
  const shown = (/** @type {Span} */ span) => shownName(labels.get(span.label));
  const possible = linkLabels.filter((label) => mayEndAt(label, labelName(labels, from)));
  if (!possible.length) return _("In this project, {label} takes no links.", { label: shown(from) });
  const bare = [from, to].find((span) => span && !conceptsOf(span).length);
  if (bare && possible.every(({ between }) => between === "concepts"))
    return _("“{quote}” needs a concept before it can be linked.", { quote: shortened(quoteOf(text, bare), 30) });
  const refusal = to
    ? _("{one} cannot be linked with {other}.", { one: shown(from), other: shown(to) })
    : _("Nothing in this document can be linked with it yet.");
  return [refusal, ...possible.slice(0, 3).map((label) => ruleOf(labels, label))].join(" ");
}
