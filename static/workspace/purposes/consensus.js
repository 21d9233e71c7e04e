// A consensus is the pool of two adjudicators, with their names. Both have it, and either records what they agree on.

/** @import { App } from "../app.js" */
/** @import { Annotations, Purpose, Worksheet } from "../types.js" */
import { allOf, annotationsOf, keyOfOne, onlyIn } from "../text/annotations.js";
import { _, html } from "../ui/html.js";
import { adjudication, banner } from "./adjudication.js";
import { entryOf } from "./pool.js";
import { inWords } from "./quoting.js";
import { pooledIn } from "./survey.js";

/** An adjudicator may have changed their own decision after this pool was drawn up. @param {Worksheet} worksheet */
function changedVerdicts(worksheet) {
  if (worksheet.state === "finished") return null;
  const here = new Set([...allOf(worksheet.shown), ...allOf(worksheet.editor)].map(keyOfOne));
  const added = pooledIn(worksheet).flatMap(([one]) => (here.has(keyOfOne(one)) ? [] : one));
  const pooled = new Set(allOf(worksheet.shown).map(keyOfOne));
  const dropped = allOf(worksheet.editor).filter((one) => pooled.has(keyOfOne(one)) && !entryOf(one, worksheet));
  return (
    added.length + dropped.length > 0 &&
    html`<p class="brief attention">
      ${added.length > 0 && html`<span>${_("Marked since this was given to you: {spans}.", inWords(added, worksheet))}</span>`}
      ${dropped.length > 0 && html`<span>${_("No longer marked by anyone: {spans}.", inWords(dropped, worksheet))}</span>`}
    </p>`
  );
}

/** @param {Worksheet} worksheet @param {App} app */
function othersRecord(worksheet, app) {
  /** @type {({by: string, note: string} & Annotations) | null} */
  const recorded = worksheet.extra.recorded;
  if (!recorded || worksheet.state !== "open") return null;
  const agreed = annotationsOf(recorded);
  const [theirs, yours] = [onlyIn(agreed, worksheet.editor), onlyIn(worksheet.editor, agreed)];
  return html`<p class="brief attention" role="alert">
    <span><b>${_("{name} has already recorded a consensus:", { name: recorded.by })}</b> <q>${recorded.note}</q></span>
    ${theirs.length > 0 && html`<span>${_("Only theirs has: {spans}.", inWords(theirs, worksheet))}</span>`}
    ${yours.length > 0 && html`<span>${_("Only yours has: {spans}.", inWords(yours, worksheet))}</span>`}
    <span>
      <button onClick=${() => app.session.skip(worksheet.note)}>${_("Keep theirs")}</button>
      ${" "}${_("Or finish, and yours replaces it.")}
    </span>
  </p>`;
}

/** @type {Purpose} */
export const consensus = {
  ...adjudication,
  banner: (worksheet, app) => [
    banner(worksheet, app, _("Consensus: settle this together")),
    changedVerdicts(worksheet),
    othersRecord(worksheet, app),
  ],
  notePrompt: () => _("What did you agree, and why?"),
  withdrawn: () =>
    _("That document no longer needs your consensus. The other adjudicator has settled it, or your lead took it back."),
  staysOnceBegun: true,
  submits: (worksheet) => ({ ...adjudication.submits?.(worksheet), replaces: worksheet.extra.recorded?.worksheet }),
  caption(one, worksheet) {
    const marks = entryOf(one, worksheet)?.marks;
    return marks?.length === 1 ? marks[0].by : adjudication.caption?.(one, worksheet) || "";
  },
};
