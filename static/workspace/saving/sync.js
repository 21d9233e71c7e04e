// Keeps a session in step with the server: what to send and to ask for, and what to make of each reply.

/** @import { Session } from "../session.js" */
/** @import { Change, Conflict, Outcome, Overview, Reply, Request, SentWorksheet } from "../types.js" */
import { allOf } from "../text/annotations.js";
import { isOffer, ownEdits } from "../text/edits.js";
import { isToDo } from "./states.js";

const MAX_WANTED = 30;
/** The pause before a document whose suggestions were still being made is asked for again. */
const UNREADY_MS = 700;

export class Sync {
  /** Worksheets to fetch again. @type {Set<number>} */
  #outdated = new Set();
  #overviewOutdated = false;
  /** Whether a refresh was asked for while a request was under way, whose reply may be from before the news. */
  #refreshAgain = false;
  /** Changes that came back stale from the very revision that they were made on. @type {Set<string>} */
  #bounced = new Set();
  /** Whether the next documents are still being pre-annotated. */
  unready = false;
  #resting = false;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
  }

  /** Has the next request fetch this worksheet again. @param {number} id */
  outdate(id) {
    this.#outdated.add(id);
  }

  /** For when every document in hand may be behind the server's. */
  outdateAll() {
    for (const id of this.session.worksheets.keys()) this.#outdated.add(id);
  }

  outdateOverview() {
    this.#overviewOutdated = true;
  }

  /** Has the next request catch up with other tabs and with the lead. */
  refresh() {
    for (const change of this.session.outbox.adopt()) this.#outdated.add(change.worksheet);
    this.#outdateActive();
    this.#refreshAgain = this.session.sender.busy;
  }

  /** What there is to save, and the documents that are missing or out of date. @returns {Request | null} */
  nextRequest() {
    const { session } = this;
    const { ids, activeId, start, outbox } = session;
    const index = activeId === null ? ids.length : ids.indexOf(activeId);
    const near = [
      ...ids.slice(Math.max(0, index - start.behind), index + start.ahead + 1),
      ...session.toDo().slice(0, 1),
    ];
    const missing = this.#resting ? [] : near.filter((id) => !session.worksheets.has(id));
    const want = [...new Set([...missing, ...this.#outdated])].slice(0, MAX_WANTED);
    const [changes, overview] = [outbox.next, this.#overviewOutdated];
    if (!changes.length && !want.length && !overview) return null;
    return { owner: outbox.owner, changes, want, overview, reading: session.overview.reading };
  }

  /** Takes in what became of each change, and plays the unsent ones again on the worksheets that came. @param {Reply} reply @param {Request} request */
  receive({ outcomes, worksheets, unready, overview }, request) {
    const { session } = this;
    const before = { order: session.ids, wasWaiting: !session.worksheet };
    outcomes.forEach((outcome, index) => this.#conclude(request.changes[index], outcome));
    const pending = new Set(session.outbox.changes.map((change) => change.worksheet));
    if (overview) this.#survey(overview, pending);
    // A refusal is likely to come from a change of the scheme, and a lead seldom takes back one document alone.
    else if (outcomes.some(({ status, withdrawn }) => status === "refused" || withdrawn)) this.#overviewOutdated = true;
    for (const sent of worksheets) {
      if (this.#crossesImport(sent)) session.conflicts.add({ worksheet: sent.id, imported: true });
      const { changes, conflicts } = session.hold(sent);
      for (const edit of conflicts) session.conflicts.add({ worksheet: sent.id, edit });
      for (const change of changes) session.outbox.put(change);
      // What was done while this request was under way may change the answer.
      if (!pending.has(sent.id)) this.#outdated.delete(sent.id);
      if (this.#isNewsToOverview(sent)) this.#overviewOutdated ||= !overview;
    }
    for (const id of request.want.filter((wanted) => !worksheets.some((sent) => sent.id === wanted))) {
      this.#outdated.delete(id);
      // It was given to someone else, as others in hand may have been.
      if (!unready.includes(id) && session.outline.delete(id)) this.#overviewOutdated ||= !overview;
    }
    if (request.want.length) this.unready = unready.length > 0;
    if (unready.length) this.#rest();
    session.regainPlace(before);
    if (this.#refreshAgain) this.#outdateActive();
    this.#refreshAgain = false;
  }

  /** The sender calls it when a request has ended, well or not. */
  changed() {
    this.session.changed();
  }

  /** A stale change stays, to be played again on the worksheet in the same reply. @param {Change} change @param {Outcome} outcome */
  #conclude({ id, worksheet, revision, edits }, outcome) {
    const bounced = outcome.status === "stale" && outcome.revision === revision && edits.length > 0;
    // An offer that is not taken is no loss to tell of.
    const tell = (/** @type {Conflict} */ conflict) => isOffer(edits) || this.session.conflicts.add(conflict);
    if (bounced && this.#bounced.has(id)) tell({ worksheet, edit: ownEdits(edits).at(-1) });
    else if (outcome.status === "refused") tell({ worksheet, reason: outcome.reason, refused: ownEdits(edits).at(-1) });
    else if (outcome.status === "stale") return void (bounced && this.#bounced.add(id));
    this.session.outbox.remove(id);
  }

  /** Takes in a new overview, and notes which documents in hand it outdates. @param {Overview} overview @param {Set<number>} pending worksheets with unsent changes */
  #survey(overview, pending) {
    if (overview.reading !== this.session.overview.reading) this.outdateAll();
    this.session.holdOverview(overview, pending);
    this.#overviewOutdated = false;
    const { worksheets, outline } = this.session;
    const answered = overview.answers.filter(
      ({ id, worksheet, answer }) =>
        !worksheets.get(worksheet)?.questions.some((asked) => asked.id === id && asked.answer === answer),
    );
    for (const [id, worksheet] of worksheets) {
      if (!outline.has(id)) continue;
      const moved = outline.get(id) !== worksheet.state;
      if (moved || answered.some((question) => question.worksheet === id)) this.#outdated.add(id);
    }
  }

  /** It has a label that is not known here, or it is to do again after it was withdrawn. @param {SentWorksheet} sent */
  #isNewsToOverview(sent) {
    const { outline, labels } = this.session;
    return (isToDo(sent.state) && !outline.has(sent.id)) || allOf(sent).some(({ label }) => !labels.has(label));
  }

  #outdateActive() {
    if (this.session.activeId !== null) this.#outdated.add(this.session.activeId);
    this.#overviewOutdated = true;
  }

  /** Whether unsent work was done on spans that an import, or its undoing, has replaced since. @param {SentWorksheet} sent */
  #crossesImport({ id, imported, revision }) {
    const first = this.session.outbox.changes.find(
      ({ worksheet, kind }) => worksheet === id && ["edit", "submit"].includes(kind),
    );
    if (!first || first.revision === revision) return false;
    // Of a closed tab's changes only the revision is known, and an import replaces only what nobody has edited.
    return imported !== (this.session.worksheets.get(id)?.imported ?? imported) || (!!imported && first.revision === 0);
  }

  #rest() {
    this.#resting = true;
    setTimeout(() => {
      this.#resting = false;
      this.session.sender.send();
    }, UNREADY_MS);
  }
}
