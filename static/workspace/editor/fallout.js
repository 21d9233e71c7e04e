// What a change did besides what was asked for, such as clearing a value or removing a link. ui/fallout.js says it in words.

/** @import { Edit, Fallout, Span } from "../types.js" */
/** @import { Context } from "./carrying.js" */
import { isOfSpan } from "../text/edits.js";
import { defaultsOf } from "../text/scheme.js";
import { keyOf, samePlace } from "../text/spans.js";
import { hasSuggestedConcept, hasSuggestedValue, leavesVocabulary, placesOfValue, stillReads } from "./carrying.js";

/** What a gesture did besides what was asked for, which the person must hear of. @param {Context} context @param {Edit[]} gesture @returns {Fallout} */
export function falloutOf(context, gesture) {
  const edits = gesture.filter(isOfSpan);
  const unlinked = gesture.flatMap((edit) => (edit.derived && !edit.after && edit.before) || []);
  /** @type {Fallout} */
  const fallout = {
    steps: 1,
    former: edits.flatMap(({ before }) => before ?? []),
    replaced: [],
    unlinked,
    cleared: [],
    clearedConcepts: [],
    doubtful: [],
  };
  for (const { before, after } of edits.some((edit) => edit.after) ? edits : []) {
    if (before && !after) fallout.replaced.push(before);
    if (!before || !after || keyOf(before) === keyOf(after)) continue;
    const moved = !samePlace(before, after);
    for (const [name, value] of Object.entries(before.attributes ?? {})) {
      if (!after.attributes?.[name]) {
        const chosen =
          !hasSuggestedValue(context, before, name) && value !== defaultsOf(context.labels, before.label)[name];
        if (moved || chosen) fallout.cleared.push([name, value]);
      } else if (moved && after.attributes[name] === value && placesOfValue(context.text, before, value).length) {
        if (!stillReads(context.text, before, after, value)) fallout.doubtful.push(value);
      }
    }
    if (before.concept && before.concept !== after.concept && leavesVocabulary(context, before.label, after.label))
      fallout.clearedConcepts.push(before.concept);
    if (moved && after.concept && after.concept === before.concept && !hasSuggestedConcept(context, after))
      fallout.doubtful.push(after.concept);
  }
  return fallout;
}

/** That of two changes to one span, without what the span has got back since. @param {Fallout} earlier @param {Fallout} later @param {Span | null} span as it is now @returns {Fallout} */
export const together = (earlier, later, span) => ({
  ...later,
  steps: earlier.steps + later.steps,
  former: [...earlier.former, ...later.former],
  replaced: [...earlier.replaced, ...later.replaced],
  unlinked: [...earlier.unlinked, ...later.unlinked],
  clearedConcepts: [...earlier.clearedConcepts.filter((id) => id !== span?.concept), ...later.clearedConcepts],
  cleared: [...earlier.cleared.filter(([name]) => !span?.attributes?.[name]), ...later.cleared],
});
