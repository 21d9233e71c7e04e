// Choosing concept ids: what is on which key, going from one unsettled span to the next, and filling in sure ids.

/** @import { App } from "./app.js" */
/** @import { Candidate, Edit, Editor, Span, Via, Worksheet } from "./types.js" */
import { Candidates } from "./candidates.js";
import { isFilledIn } from "./editor/carrying.js";
import { onSpan, selectedSpan, spanWithKey } from "./editor/selection.js";
import { purposeOf } from "./purposes/index.js";
import { call } from "./saving/http.js";
import { conceptsOf } from "./text/annotations.js";
import { nameOfConcept, NO_CONCEPT } from "./text/concept-names.js";
import { conceptName } from "./text/concepts.js";
import { isOfSpan } from "./text/edits.js";
import { isUnsettled, likeMentions, takesConcept } from "./text/like-mentions.js";
import { keyOf, quoteOf } from "./text/spans.js";
import { _, shortened } from "./ui/html.js";

/** They go to the next concept to check, and keep the last choice to its own mention. */
export const [NEXT_KEY, ALONE_KEY] = [";", "-"];
/** The signs serve only a scheme whose labels have taken the letters. */
const KEYS = [..."qwertyuiopasdfghjklzxcvbmn!@#$%^&*("];
const [CANDIDATE_KEYS, OWN_KEYS] = [5, 3];

/**
 * @typedef {Pick<Candidate, "id" | "name"> & Partial<Candidate> & {key?: string, disputed?: boolean, foreign?: boolean}} Option `foreign` is an id that the label's vocabularies lack
 */

/** The concepts that the document's other spans of this label have: first those before it, the nearest first. @param {Editor} editor @param {Span} span @returns {Option[]} */
export function ownConcepts(editor, span) {
  const alike = new Set(likeMentions(editor, span));
  const others = editor.spans.filter((other) => other.label === span.label && !alike.has(other));
  const before = others.filter(({ start }) => start <= span.start);
  // Several ids are offered together too, as for the short form of such a mention.
  const idsOf = (/** @type {Span} */ other) => [conceptsOf(other).join("|") || [], conceptsOf(other)].flat();
  const ids = new Set([...before.toReversed(), ...others.slice(before.length)].flatMap(idsOf));
  const nameOf = (/** @type {string} */ id) => conceptName(editor, id);
  return [...ids].map((id) => ({ id, name: id.split("|").map(nameOf).join(" + ") }));
}

export class ConceptPicker {
  /** The keys of the spans that were drawn or changed here and wait for their candidates. @type {Set<string>} */
  #waiting = new Set();
  /** The step that was looked at last for such spans. @type {Edit[] | undefined} */
  #seen;
  /** The selection to which the person was led. A choice made there leads on. @type {string | undefined} */
  #led;
  /** The span from which a choice has just led on, with the selection and the step that it led to. @type {{key: string, to?: string, step?: Edit[]} | undefined} */
  #left;
  /** @type {number | undefined} */
  #worksheet;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    const post = (/** @type {object} */ request) => call(app.work.start.urls.candidates, request);
    this.candidates = new Candidates(app.work, post, () => app.set({}));
  }

  /** Whether any label asks for ids. */
  get inUse() {
    return this.app.session.overview.labels.some((label) => label.concept_ids);
  }

  /** The first letters that no label has. */
  get keys() {
    const { labels } = this.app.session.overview;
    const free = KEYS.filter((key) => !labels.some((label) => label.key === key && label.kind !== "relation"));
    const none = free.includes("n") ? "n" : free[CANDIDATE_KEYS + OWN_KEYS];
    const others = free.filter((key) => key !== none);
    return {
      candidates: others.slice(0, CANDIDATE_KEYS),
      own: others.slice(CANDIDATE_KEYS, CANDIDATE_KEYS + OWN_KEYS),
      none,
    };
  }

  /** The selected span, if its label asks for an id and it may be given one. */
  get span() {
    const { worksheet, labels } = this.app.session;
    const span = worksheet && !this.app.locked ? selectedSpan(worksheet.editor) : undefined;
    return span && takesConcept(labels, span) ? span : undefined;
  }

  /** The span that was given an id just now, if that led on to another. A further id is still meant for it. */
  get justChosen() {
    const editor = this.app.session.worksheet?.editor;
    const { key, to, step } = this.#left ?? {};
    const fresh = editor && key && editor.selection.key === to && editor.done.at(-1) === step;
    return fresh ? spanWithKey(editor.spans, key) : undefined;
  }

  get unsettled() {
    const { worksheet, labels } = this.app.session;
    return worksheet?.editor.spans.filter((span) => isUnsettled(labels, span)) ?? [];
  }

  /** Each list has its own keys, so that none moves when the candidates arrive. @param {Worksheet} worksheet @param {Span} span */
  options(worksheet, span) {
    const found = this.candidates.for(worksheet, span);
    const given = purposeOf(worksheet).concepts?.(span, worksheet) ?? [];
    const disputed = given.map(({ concept: id, note, ...described }) => ({
      id,
      ...described,
      reason: note,
      disputed: true,
    }));
    const offered = given.length && purposeOf(worksheet).isBlind?.(worksheet) ? [] : (found ?? []);
    const isNew =
      (/** @type {Option[]} */ listed) =>
      (/** @type {Option} */ { id }) =>
        !listed.some((one) => one.id === id);
    const candidates = [...disputed, ...offered.filter(isNew(disputed))].slice(
      0,
      Math.max(given.length, CANDIDATE_KEYS),
    );
    const own = found || this.candidates.trouble ? ownConcepts(worksheet.editor, span).filter(isNew(candidates)) : [];
    const keyed = (/** @type {Option[]} */ all, /** @type {string[]} */ keys) =>
      all.map((one, at) => ({ ...one, key: keys[at] }));
    const { keys } = this;
    return {
      candidates: keyed(candidates, keys.candidates),
      own: keyed(own.slice(0, OWN_KEYS), keys.own),
      loading: !found,
    };
  }

  /** What a key does to the selected span's concept. With Shift it adds an id, or takes it away. @param {string} key @param {boolean} shift @returns {(() => void) | undefined} */
  action(key, shift) {
    const span = (shift && this.justChosen) || this.span;
    const { worksheet } = this.app.session;
    if (!worksheet || !this.inUse) return undefined;
    if (key === NEXT_KEY) return () => this.next();
    if (key === ALONE_KEY && this.canKeepAlone) return () => this.keepAlone("keys");
    if (!span) return undefined;
    if (key === this.keys.none) return () => this.choose(NO_CONCEPT, "keys");
    const { candidates, own } = this.options(worksheet, span);
    const option = [...candidates, ...own].find((one) => one.key === key);
    return option && (() => (shift ? this.#toggleAt(span, option.id) : this.choose(option.id, "keys")));
  }

  /** @param {string} concept @param {Via} via @param {boolean} [stay] more ids may follow */
  choose(concept, via, stay) {
    const { session } = this.app;
    const [{ worksheet }, { span }] = [session, this];
    const offered = span && worksheet && this.candidates.for(worksheet, span)?.[0]?.id;
    const disputed = span && worksheet && !span.concept && purposeOf(worksheet).concepts?.(span, worksheet).length;
    if (span) this.#waiting.delete(keyOf(span));
    this.app.together(() => {
      this.app.set({ notice: "" });
      session.run("setConcept", { concept, offered, pooled: !!(worksheet && purposeOf(worksheet).concepts) }, via);
      if (!span || !concept || stay) return;
      if (disputed) this.app.nextSpan(1);
      else if (this.#led === keyOf(span)) this.next();
      if (concept !== NO_CONCEPT) this.#leave(span);
    });
  }

  /** Notes where settling this span has led. @param {Span} span */
  #leave(span) {
    const editor = this.app.session.worksheet?.editor;
    const [key, to] = [keyOf(span), editor?.selection.key];
    this.#left = key === to ? undefined : { key, to, step: editor?.done.at(-1) };
  }

  /** Goes back first, if the span is not the selected one, and then says what it has. @param {Span} span @param {string} concept */
  #toggleAt(span, concept) {
    const { app } = this;
    const back = span !== this.span;
    app.together(() => {
      if (back) this.leadTo(span);
      this.toggle(concept, "keys");
      const [now, editor] = [this.span?.concept, app.session.worksheet?.editor];
      if (!back || !editor || this.canKeepAlone) return;
      const [quote, names] = [shortened(quoteOf(editor.text, span), 30), now ? nameOfConcept(now) : _("no concept")];
      app.set({ notice: _("“{quote}” is now {names}.", { quote, names }) });
    });
  }

  /** Adds these ids to the selected span's, or takes them away if it has them. @param {string} concept @param {Via} via */
  toggle(concept, via) {
    const { worksheet } = this.app.session;
    const span = worksheet && selectedSpan(worksheet.editor);
    const [held, ids] = [span?.concept?.split("|") ?? [], concept.split("|")];
    const has = ids.every((id) => held.includes(id));
    const kept = held.filter((id) => !ids.includes(id) && (has || span?.concept !== NO_CONCEPT));
    this.choose([...kept, ...(has ? [] : ids)].join("|"), via, true);
  }

  /** Takes the selected span's suggested id as it is, and says whether that has led on to the next. @param {Via} via */
  confirm(via) {
    const [{ span }, { worksheet }] = [this, this.app.session];
    if (!span?.concept || !worksheet) return false;
    const led = this.#led === keyOf(span);
    if (span.doubt || isFilledIn(worksheet.editor, span)) this.choose(span.concept, via, true);
    if (!led) return false;
    this.app.together(() => (this.next(), this.#leave(span)));
    return true;
  }

  /** Whether the last step changed the ids of several mentions. */
  get canKeepAlone() {
    const settled = this.app.session.worksheet?.editor.fallout?.settled;
    return !!settled && settled.count > 1 && (settled.span.concept ?? "") !== settled.choice.concept;
  }

  /** Takes the last choice back from the like mentions. @param {Via} via */
  keepAlone(via) {
    const { session } = this.app;
    const settled = session.worksheet?.editor.fallout?.settled;
    if (!settled) return;
    this.app.together(() => {
      session.run("undo", undefined, via);
      session.run("select", onSpan(settled.span));
      session.run("setConcept", { ...settled.choice, alone: true }, via);
    });
  }

  /** Selects a span that needs an id, so that choosing one leads on to the next. @param {Span} span */
  leadTo(span) {
    this.#led = keyOf(span);
    this.app.session.run("select", onSpan(span));
  }

  /** To the next span that lacks an id, or whose id is doubted. */
  next() {
    const { app, unsettled } = this;
    app.together(() => {
      app.set({ following: true, notice: unsettled.length ? "" : _("No concept is left to check.") });
      if (unsettled.length) app.session.run("nextSpan", { by: 1, stops: unsettled });
      this.#led = unsettled.length ? app.session.worksheet?.editor.selection.key : undefined;
    });
  }

  /** Before each redraw: fetches what is missing, and fills in the sure ids of the spans that were just drawn. */
  keepUp() {
    const { session, work } = this.app;
    const { worksheet } = session;
    if (!worksheet || session !== work) return;
    if (!this.inUse) return this.candidates.fetch(); // for the name of an id that a dictionary gave
    const { editor } = worksheet;
    const latest = editor.done.at(-1);
    const turned = worksheet.id !== this.#worksheet;
    if (turned) this.#waiting.clear();
    if (turned || editor.selection.key !== this.#led) this.#led = undefined;
    if (turned || !this.justChosen) this.#left = undefined;
    // After an undo the latest step is an old one. Where a concept is disputed, nothing but the person decides it.
    if (!turned && latest !== this.#seen && !editor.undone.length && !purposeOf(worksheet).concepts)
      for (const { before, after } of latest?.filter(isOfSpan) ?? [])
        if (after && takesConcept(editor.labels, after) && (!before || keyOf(before) !== keyOf(after)))
          this.#waiting.add(keyOf(after));
    [this.#worksheet, this.#seen] = [worksheet.id, latest];
    for (const key of this.#waiting) {
      const span = spanWithKey(editor.spans, key);
      const found = span && !span.concept ? this.candidates.for(worksheet, span) : [];
      if (found) this.#waiting.delete(key);
      if (found?.[0]?.sure) session.run("fillConcept", { key, concept: found[0].id }, "linker");
    }
    this.candidates.fetch();
  }
}
