// One person's work on one assignment: the documents in hand, which one is active, and what is still to be saved.
// It knows nothing of the page, so tests can drive it with a pretend server. saving/sync.js talks to that server.

/** @import { Clock } from "./saving/clock.js" */
/** @import { Outbox } from "./saving/outbox.js" */
/** @import { Piece } from "./text/offsets.js" */
/** @import { Change, Conflict, Edit, Editor, Labels, Overview, Purpose, Reply, Request, SentWorksheet, Start, State, Via, Worksheet } from "./types.js" */
import { commands, openEditor, withAnnotations } from "./editor/reducer.js";
import { onPlace } from "./editor/selection.js";
import { Conflicts } from "./saving/conflicts.js";
import { rebase } from "./saving/rebase.js";
import { Sender } from "./saving/sender.js";
import { isToDo, STATE_AFTER } from "./saving/states.js";
import { Sync } from "./saving/sync.js";
import { editToday, learnLabels } from "./text/aliases.js";
import { filtered } from "./text/annotations.js";
import { learnNames } from "./text/concept-names.js";
import { Passage } from "./text/offsets.js";

// Not randomUUID, which pages served over plain HTTP do not have.
const newId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

export class Session {
  /** @type {Map<number, Worksheet>} */
  worksheets = new Map();
  /** Milliseconds spent on each document during this visit. @type {Map<number, number>} */
  spent = new Map();
  /** What a link named, until its document is in hand. @type {{id: number | null, place: Piece} | undefined} */
  #sought;
  /** The document that was finished or skipped last, while the person has done nothing since. @type {number | null} */
  justLeft = null;
  /** The active document as it was when the person chose to finish it, before a note covered it. @type {Worksheet | undefined} */
  finishing;
  changed = () => {};
  /** Hears of each gesture that made edits, with the editor as it was before. @type {(gesture: string, edits: Edit[], before: Editor) => void} */
  edited = () => {};

  /**
   * @param {Start} start
   * @param {{outbox: Outbox, clock: Clock, post: (request: Request) => Promise<Reply>, purposeOf: (worksheet: Worksheet) => Purpose}} parts
   */
  constructor(start, { outbox, clock, post, purposeOf }) {
    this.purposeOf = purposeOf;
    this.start = start;
    this.outbox = outbox;
    this.conflicts = new Conflicts(outbox);
    this.clock = clock;
    this.sync = new Sync(this);
    this.sender = new Sender(post, this.sync);
    this.overview = start.overview;
    /** With the aliases. Every editor holds this one map. @type {Labels} */
    this.labels = new Map();
    /** Every worksheet's state, in order. @type {Map<number, State>} */
    this.outline = new Map();
    this.holdOverview(start.overview);
    /** Null once nothing is left to do. @type {number | null} */
    this.activeId = start.at;
    // Some of what a closed tab left may be saved already. Until the server says, it is shown but not rewritten.
    const left = outbox.adopt();
    for (const sent of start.worksheets) this.hold(sent);
    for (const { worksheet, kind, revision } of left) {
      this.sync.outdate(worksheet);
      this.#update(worksheet, { revision: revision + (kind === "edit" ? 1 : 0) });
      if (STATE_AFTER[kind]) this.#setState(worksheet, STATE_AFTER[kind]);
    }
    for (const { worksheet, edit, refused } of this.conflicts.all) if (edit || refused) this.sync.outdate(worksheet);
    if (!start.chosen && this.worksheet && !isToDo(this.worksheet.state)) this.activeId = this.toDo()[0] ?? null;
    if (start.chosen && start.place) this.#sought = { id: start.at, place: start.place };
    this.#arrive();
  }

  get ids() {
    return [...this.outline.keys()];
  }

  get worksheet() {
    return this.worksheets.get(this.activeId ?? -1);
  }

  /** Runs one of the editor's commands on the active document, and saves any edits. @param {keyof typeof commands} name @param {unknown} [argument] @param {Via | "linker" | "learner"} [via] */
  run(name, argument, via = "pointer") {
    const { worksheet } = this;
    if (!worksheet) return;
    const alongside = (/** @type {Edit[]} */ own) => this.purposeOf(worksheet).alongside?.(own, worksheet) ?? [];
    const {
      editor: result,
      edits,
      gesture = "",
    } = commands[name]({ ...worksheet.editor, alongside }, /** @type {never} */ (argument));
    const editor = { ...result, alongside: undefined };
    if (edits && this.isLocked(worksheet)) return;
    if (edits) this.justLeft = null;
    if (edits) this.#record({ kind: "edit", gesture: `${gesture} ${via}`, edits });
    this.#update(worksheet.id, { editor, revision: worksheet.revision + (edits ? 1 : 0) });
    if (edits) this.edited(gesture, edits, worksheet.editor);
    this.#publish();
  }

  /** Tells a document's editor where new spans get values. @param {Worksheet} worksheet @param {Editor["stretches"]} stretches */
  setStretches({ id, editor }, stretches) {
    if (editor.stretches !== stretches) this.#update(id, { editor: { ...editor, stretches } });
  }

  /** @param {number | null} id @param {number | null} [justLeft] */
  open(id, justLeft = null) {
    if (id === this.activeId) return;
    this.recordTime();
    if (this.worksheet?.editor.fallout) this.run("dismissFallout");
    this.activeId = id;
    this.justLeft = justLeft;
    this.finishing = undefined;
    if (id === null) this.sync.outdateOverview(); // the lead may have added work meanwhile
    this.#arrive();
    this.#publish();
  }

  /** Opens a document, and selects what stands at that place in it. @param {number} id @param {Piece | null} [place] */
  goTo(id, place) {
    this.#sought = place ? { id, place } : undefined;
    if (id !== this.activeId) return this.open(id);
    this.#selectSought();
    this.changed();
  }

  /** To the previous or next document, finished or not. @param {number} by */
  move(by) {
    const { ids } = this;
    const index = this.activeId === null ? ids.length : ids.indexOf(this.activeId);
    if (ids[index + by] !== undefined) this.open(ids[index + by]);
    else if (by > 0 && !this.toDo().length) this.open(null);
  }

  finish(note = "") {
    const { worksheet } = this;
    if (!worksheet) return;
    // In a batch that is all done, Enter leafs through it.
    if (worksheet.state === "finished") return this.toDo().length ? this.open(this.toDo()[0]) : this.move(1);
    this.conflicts.dropRefusedEnding(worksheet.id);
    this.#record({ kind: "submit", note, ...this.purposeOf(worksheet).submits?.(this.finishing ?? worksheet) });
    this.#update(worksheet.id, { note });
    this.#setState(worksheet.id, "finished");
    if (this.purposeOf(worksheet).staysAfterFinish) this.refresh();
    else this.open(this.toDo()[0] ?? null, worksheet.id);
  }

  /** @param {string} note the reason */
  skip(note) {
    const { worksheet } = this;
    if (!worksheet || this.isLocked(worksheet)) return;
    this.conflicts.dropRefusedEnding(worksheet.id);
    this.#record({ kind: "skip", note });
    this.#update(worksheet.id, { note });
    this.#setState(worksheet.id, "skipped");
    this.open(this.toDo()[0] ?? null, isToDo(worksheet.state) ? worksheet.id : null);
  }

  /** Whether its finish or skip can be taken back. @param {Worksheet | undefined} worksheet */
  canUnfinish(worksheet) {
    return !!worksheet && ["finished", "skipped"].includes(worksheet.state) && !this.isLocked(worksheet);
  }

  /** Goes to a finished or skipped document, and makes it one that is still to do. @param {number} id */
  unfinish(id) {
    if (!this.canUnfinish(this.worksheets.get(id))) return;
    this.open(id);
    this.#record({ kind: "unfinish" });
    this.#setState(id, "open");
    this.#publish();
  }

  /** @param {string} name of the link */
  lookUp(name) {
    if (this.worksheet) this.#record({ kind: "lookup", note: name });
    this.clock.lookUp();
    this.#publish();
  }

  /** Saves the time that no change has carried yet. */
  recordTime() {
    const time = this.clock.take();
    if (this.worksheet && time.active_ms + time.verification_ms > 0) this.#record({ kind: "time" }, time);
  }

  /** Catches up with other tabs and with the lead. */
  refresh() {
    this.sync.refresh();
    this.#publish();
  }

  /** @param {Conflict} conflict @param {boolean} insist whether to make the edit after all */
  settle(conflict, insist) {
    this.conflicts.remove(conflict);
    if (insist) this.open(conflict.worksheet);
    if (insist) this.run("insist", conflict.edit);
    this.changed();
  }

  /** Finds the person's place again after the server's reply. @param {{order: number[], wasWaiting: boolean}} before the reply */
  regainPlace({ order, wasWaiting }) {
    this.#keepBegun(order);
    // A finish that was refused, or whose document has gone, is no longer there to take back.
    if (isToDo(this.outline.get(this.justLeft ?? -1) ?? "open")) this.justLeft = null;
    const gone = this.activeId !== null && !this.outline.has(this.activeId);
    if (gone) this.conflicts.add({ worksheet: Number(this.activeId) });
    if (gone || (this.activeId === null && this.toDo().length)) this.open(this.toDo()[0] ?? null);
    else if (wasWaiting && this.worksheet) this.#arrive();
  }

  /** Puts the active document back in its place, if it was withdrawn while the person was deciding it. @param {number[]} order */
  #keepBegun(order) {
    const { worksheet, outline } = this;
    if (
      !worksheet ||
      outline.has(worksheet.id) ||
      worksheet.state !== "open" ||
      !this.purposeOf(worksheet).staysOnceBegun
    )
      return;
    if (!worksheet.revision && !this.finishing) return;
    const ids = [...order, ...outline.keys()].filter((id) => id === worksheet.id || outline.has(id));
    this.outline = new Map(ids.map((id) => [id, outline.get(id) ?? worksheet.state]));
  }

  /** Whether edits are ignored. @param {Worksheet} worksheet */
  isLocked(worksheet) {
    return worksheet.readOnly || !!this.purposeOf(worksheet).locked?.(worksheet);
  }

  /** The worksheets still to do, from after the active one round to before it. */
  toDo() {
    const { ids } = this;
    const next = ids.indexOf(this.activeId ?? -1) + 1;
    return [...ids.slice(next), ...ids.slice(0, next)].filter((id) => isToDo(this.outline.get(id) ?? "withdrawn"));
  }

  #arrive() {
    this.clock.take(); // waiting for a document is nobody's work
    const { worksheet } = this;
    const editor = worksheet && this.purposeOf(worksheet).arrive?.(worksheet);
    if (worksheet && editor) this.#update(worksheet.id, { editor });
    this.#selectSought();
  }

  #selectSought() {
    const { worksheet } = this;
    if (!worksheet || this.#sought?.id !== worksheet.id) return;
    const { editor } = commands.select(worksheet.editor, onPlace(worksheet.editor, this.#sought.place));
    this.#update(worksheet.id, { editor });
    this.#sought = undefined;
  }

  /** @param {Overview} overview @param {Set<number>} [pending] worksheets whose state here is newer than the server's */
  holdOverview(overview, pending) {
    this.overview = overview;
    learnLabels(this.labels, [...overview.labels, ...(overview.aliases ?? [])]);
    this.outline = new Map(
      overview.outline.map(([id, told]) => [id, (pending?.has(id) && this.outline.get(id)) || told]),
    );
  }

  /** Holds the server's worksheet with the unsent changes on top. @param {SentWorksheet} sent */
  hold(sent) {
    learnNames({ ...sent.names, ...sent.extra?.names });
    const pending = this.outbox.changes.filter((change) => change.worksheet === sent.id);
    const held = this.worksheets.get(sent.id)?.editor;
    const rebased = rebase(this.labels, sent, pending, held);
    const { annotations, shown } = rebased;
    // A study of known quality makes its suggestions from the gold, so they name no source.
    const suggestions = filtered(shown, ({ source }) => source || sent.purpose === "quality");
    const editor = held
      ? withAnnotations({ ...held, suggestions, last: held.last && editToday(this.labels, held.last) }, annotations)
      : openEditor(new Passage(sent.text), this.labels, annotations, suggestions);
    this.worksheets.set(sent.id, { ...sent, shown, editor, revision: rebased.revision });
    this.#setState(sent.id, rebased.state);
    return rebased;
  }

  /** @param {number} id @param {Partial<Worksheet>} changes */
  #update(id, changes) {
    const worksheet = this.worksheets.get(id);
    if (worksheet) this.worksheets.set(id, { ...worksheet, ...changes });
  }

  /** @param {number} id @param {State} state */
  #setState(id, state) {
    this.#update(id, { state });
    if (this.outline.has(id)) this.outline.set(id, state);
  }

  /** @param {Pick<Change, "kind"> & Partial<Change>} what */
  #record(what, time = this.clock.take()) {
    const { id: worksheet, revision } = /** @type {Worksheet} */ (this.worksheet);
    this.spent.set(worksheet, (this.spent.get(worksheet) ?? 0) + time.active_ms + time.verification_ms);
    this.outbox.put({ id: newId(), worksheet, revision, edits: [], at: new Date().toISOString(), ...time, ...what });
  }

  #publish() {
    this.sender.send(); // first, so that no fault in drawing can hold up saving
    this.changed();
  }
}
