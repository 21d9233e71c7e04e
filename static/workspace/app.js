// What the page shows beyond the work itself (dialogs, the held label, the tour), and when it is drawn.

/** @import { Linking } from "./linker.js" */
/** @import { Session } from "./session.js" */
/** @import { Piece } from "./text/offsets.js" */
/** @import { Via } from "./types.js" */
import { ConceptPicker } from "./concept-picker.js";
import { caret, onAnnotation, selectedAnnotation } from "./editor/selection.js";
import { Linker } from "./linker.js";
import { Offering } from "./offering.js";
import { purposeOf } from "./purposes/index.js";
import { call } from "./saving/http.js";
import { labelToday } from "./text/aliases.js";
import { twinOf } from "./text/annotations.js";
import { ofKind } from "./text/scheme.js";
import { leadToMissing } from "./ui/missing.js";
import { tentativeIn } from "./ui/tentative.js";

/**
 * @typedef {object} View
 * @property {"find" | "keys" | "skip" | "note" | "ask" | "guidelines" | "search"} [dialog]
 * @property {boolean} [menu] the labels are offered beside the selection
 * @property {string} [pen] the held label, which the next words picked by pointer get at once
 * @property {Linking} [linking] links are being made
 * @property {boolean} [inGrid] the focus is in the grid of concepts
 * @property {boolean} [wanting] finishing this document was tried, so what it still lacks stands out
 * @property {boolean} [penKeyDown]
 * @property {boolean} [penUsed]
 * @property {Piece} [draft] the selection's new extent while a handle is dragged
 * @property {boolean} [following] the desk scrolls to keep up; not while the pointer is on the text
 * @property {{from: object, offset: number}} [scrolledTo] the place in view in a long text, which holds while the selection is still `from`
 * @property {string} [notice]
 * @property {number} [tourStep]
 * @property {boolean} [tourOffered]
 */

/** The one object that every part of the page is given. Keys and buttons call its methods, and each `set` draws the page again. */
export class App {
  #depth = 0;
  /** When the active document was first drawn. */
  shownAt = 0;
  /** @type {number | undefined} */
  #shown;
  linker = new Linker(this);

  /** @param {Session} session @param {View} view @param {(app: App) => void} paint */
  constructor(session, view, paint) {
    /** The real work, which the tour replaces for a minute. */
    this.work = session;
    this.session = session;
    this.view = view;
    this.paint = paint;
    this.concepts = new ConceptPicker(this);
    this.offering = new Offering(session, (request) => call(session.start.urls.offers, request));
    session.changed = () => this.set({});
  }

  /** @param {View} changes */
  set(changes) {
    this.together(() => (this.view = { ...this.view, ...changes }));
  }

  /** Draws once, after all that `work` changes. @param {() => void} work */
  together(work) {
    this.#depth += 1;
    try {
      work();
      if (this.#depth === 1) this.#draw();
    } finally {
      this.#depth -= 1;
    }
  }

  #draw() {
    this.concepts.keepUp();
    this.offering.keepUp();
    const turned = this.#shown !== this.session.worksheet?.id;
    this.#shown = this.session.worksheet?.id;
    // A reason or a question that was meant for one document must not go to the next.
    if (turned && ["skip", "note", "ask"].includes(this.view.dialog ?? ""))
      this.view = { ...this.view, dialog: undefined };
    const from = this.view.linking?.from;
    if (turned || (from && from !== this.session.worksheet?.editor.selection.key))
      this.view = { ...this.view, linking: undefined };
    if (turned) this.view = { ...this.view, wanting: false, inGrid: false };
    if (this.view.pen) this.view = { ...this.view, pen: labelToday(this.session.labels, this.view.pen) };
    this.paint(this);
    if (turned) this.shownAt = performance.now();
  }

  /** Whether the active document can only be read, so that nothing which would change it is offered. */
  get locked() {
    const { worksheet } = this.session;
    return !!worksheet && this.session.isLocked(worksheet);
  }

  /** A project may have only categories. */
  get hasSpans() {
    return ofKind(this.session.overview.labels, "span").length > 0;
  }

  focusText() {
    /** @type {HTMLElement | null} */ (document.querySelector(".desk"))?.focus({ preventScroll: true });
  }

  closeDialog() {
    this.set({ dialog: undefined, following: true });
    this.focusText();
  }

  /** A link to a worksheet of this assignment needs no new page. @param {Event} click @param {number} id @param {Piece | null} place */
  follow(click, id, place) {
    if (!this.work.outline.has(id)) return;
    click.preventDefault();
    this.closeDialog();
    this.work.goTo(id, place);
  }

  leaveText() {
    this.session.run("select", caret(this.session.worksheet?.editor.selection.start ?? 0));
    this.set({ pen: undefined });
    /** @type {HTMLElement | null} */ (document.querySelector(".aside"))?.focus({ preventScroll: true });
  }

  /** Labels the selection, or the document with a category. With nothing selected, holds a span's label or lets go of it. @param {string} id @param {Via} via */
  chooseLabel(id, via) {
    const { worksheet, labels } = this.session;
    const [selection, kind] = [worksheet?.editor.selection, labels.get(id)?.kind];
    this.set({ menu: false });
    if (kind === "relation") return this.linker.chooseLabel(id, via);
    this.linker.stop();
    if (kind === "category") {
      const held = worksheet && twinOf(worksheet.editor, { label: id }, kind);
      this.set({ notice: "" });
      return this.session.run("categorise", { label: id, tentative: held && tentativeIn(worksheet)(held) }, via);
    }
    if (selection && selection.start < selection.end) this.session.run("label", id, via);
    else this.set({ pen: this.view.pen === id ? undefined : id, penKeyDown: via === "keys", penUsed: false });
  }

  /** Nothing stays selected afterwards, so that another label's key changes the held label and not this span. @param {string} id */
  draw(id) {
    this.together(() => {
      this.session.run("label", id);
      this.session.run("select", caret(this.session.worksheet?.editor.selection.end ?? 0));
      this.set({ penUsed: true });
    });
  }

  /** Tab visits the spans, and those links and categories that are still to be checked. @param {number} by */
  nextSpan(by) {
    const { worksheet } = this.session;
    if (!worksheet) return;
    const { editor } = worksheet;
    const [others, selected] = [[...editor.relations, ...editor.categories], selectedAnnotation(editor)];
    const tentative = others.length ? tentativeIn(worksheet) : () => false;
    const usual = [
      ...editor.spans,
      ...others.filter((one) => one === selected || !editor.spans.length || tentative(one)),
    ];
    this.session.run("nextSpan", { by, stops: purposeOf(worksheet).stops?.(worksheet) ?? usual });
  }

  /** Accepts what is selected and goes on to the next. @param {Via} via */
  keep(via) {
    const { worksheet } = this.session;
    const one = worksheet && selectedAnnotation(worksheet.editor);
    if (one) this.session.run("keep", purposeOf(worksheet).rivals?.(one, worksheet), via);
    const notice = one && purposeOf(worksheet).leftOpen?.(one, worksheet);
    if (notice) this.set({ notice });
    else if (!this.concepts.confirm(via)) this.nextSpan(1);
  }

  /** @param {Via} via */
  remove(via) {
    const { worksheet } = this.session;
    this.session.run("remove", undefined, via);
    // Going through suggested links is one key for each, whether it stays or goes.
    const one = worksheet && worksheet.editor.selection.of && selectedAnnotation(worksheet.editor);
    const goesOn = worksheet && (purposeOf(worksheet).stops || (one && via === "keys" && tentativeIn(worksheet)(one)));
    if (goesOn && this.session.worksheet?.revision !== worksheet.revision) this.nextSpan(1);
  }

  /** Straight after a finish or a skip, that is what it takes back. @param {Via} via */
  undo(via) {
    const { justLeft } = this.session;
    if (justLeft === null) this.session.run("undo", undefined, via);
    else this.session.unfinish(justLeft);
  }

  finish() {
    const { worksheet } = this.session;
    const purpose = worksheet && worksheet.state !== "finished" ? purposeOf(worksheet) : {};
    const { open, notice } = (worksheet && purpose.unfinished?.(worksheet)) ?? {};
    if (open) this.session.run("select", onAnnotation(open));
    this.set({ notice, menu: false, linking: undefined, following: true });
    if (
      notice ||
      (worksheet &&
        worksheet.state !== "finished" &&
        !this.session.isLocked(worksheet) &&
        leadToMissing(this, worksheet))
    )
      return;
    this.session.finishing = worksheet;
    if (worksheet && purpose.notePrompt?.(worksheet)) this.set({ dialog: "note" });
    else if (purpose.finish) purpose.finish(this);
    else this.session.finish();
  }
}
