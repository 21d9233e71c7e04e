// Where the selected annotation came from.

/** @import { Annotation, Span, Worksheet } from "../types.js" */
import { spanWithKey } from "../editor/selection.js";
import { purposeOf } from "../purposes/index.js";
import { isRelation, isSpan, keyOfOne, kindOfOne, twinOf } from "../text/annotations.js";
import { followedLinks, joinAlike } from "../text/followed.js";
import { exclude } from "../text/scheme.js";
import { keyOf, overlaps, quoteOf, samePlace } from "../text/spans.js";
import { _, html, shortened, whySuggested } from "./html.js";
import { fullName } from "./label-words.js";
import { sentenceOf } from "./link-words.js";

/** @param {Span} span @param {Worksheet} worksheet */
function originOfSpan(span, { shown, editor, round }) {
  const offered = shown.spans.filter((other) => overlaps(other, span));
  const unchanged = offered.find((other) => keyOf(other) === keyOf(span));
  const replaced = offered.filter((other) => !spanWithKey(editor.spans, keyOf(other)));
  const first = unchanged ?? replaced.find((other) => other.label === span.label) ?? replaced[0];
  if (!first) return _("You added it.");
  const label = editor.labels.get(first.label);
  const told = {
    quote: shortened(quoteOf(editor.text, first)),
    label: label && fullName(label),
  };
  if (round > 1) return _("In the last round you had “{quote}” as {label}.", told);
  if (unchanged) return whySuggested(first);
  const change = samePlace(first, span) ? _("You chose another label.") : _("You changed its words.");
  return `${_("“{quote}” was suggested as {label}.", told)} ${change}`;
}

/** @param {Annotation} one a link or a category @param {Worksheet} worksheet */
function originOfStatement(one, { shown, editor, round }) {
  const unchanged = twinOf(shown, one, kindOfOne(one)) ?? followedLinks(shown, editor).get(keyOfOne(one));
  if (unchanged) return round > 1 ? _("You had it in the last round.") : whySuggested(unchanged);
  if (one.source) return whySuggested(one); // offered for a span that the person added
  const first = isRelation(one)
    ? shown.relations.find((other) => joinAlike(one, other) && !twinOf(editor, other, "relation"))
    : shown.categories.find((other) => exclude(editor.labels, one, other));
  if (!first) return _("You added it.");
  const words = isRelation(first) ? sentenceOf(editor, first) : editor.labels.get(first.label)?.name;
  return round > 1
    ? _("In the last round you had “{words}”.", { words })
    : _("“{words}” was suggested, and you changed it.", { words });
}

/** @param {{one: Annotation, worksheet: Worksheet}} props */
export const Origin = ({ one, worksheet }) =>
  purposeOf(worksheet).origin?.(one, worksheet) ??
  html`<h3>${_("Where it came from")}</h3>
    <p class="origin">${isSpan(one) ? originOfSpan(one, worksheet) : originOfStatement(one, worksheet)}</p>`;
