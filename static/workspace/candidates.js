// The linker's candidates for the spans of the documents in hand, fetched before they are asked for.

/** @import { Session } from "./session.js" */
/** @import { Candidate, Labels, Span, Worksheet } from "./types.js" */
import { learnNames, nameOfId } from "./text/concept-names.js";
import { likeMentions, likenessOf, takesConcept } from "./text/like-mentions.js";
import { keyOf, piecesOf, spanOver } from "./text/spans.js";

/** The spans in one request, and the documents that are fetched after the active one. */
const [MOST_WANTED, AHEAD] = [200, 2];
const PAUSE_MS = { preparing: 2000, offline: 3000, failed: 10_000 };

/** @typedef {keyof typeof PAUSE_MS} Trouble */

/** Why a request for concepts got no answer. @param {{status?: number}} error @returns {Trouble} */
export const troubleOf = ({ status }) => (status ? "failed" : "offline");

/** Remembers the names of their ids. @param {Candidate[]} candidates */
export function learnCandidates(candidates) {
  for (const { id, name } of candidates) {
    const [ids, names] = [id.split("|"), name.split(" + ")];
    if (ids.length === 1) learnNames({ [id]: name });
    else if (ids.length === names.length) learnNames(Object.fromEntries(ids.map((one, at) => [one, names[at]])));
  }
}

/** A label that asks for no ids comes without their names, so one is fetched when its span is looked at. @param {Labels} labels @param {Span} span */
const lacksName = (labels, span) =>
  !takesConcept(labels, span) && !!labels.get(span.label)?.vocabularies && !!span.concept && !nameOfId(span.concept);

export class Candidates {
  /** By worksheet, then by what like mentions share. @type {Map<number, Map<string, Candidate[]>>} */
  #found = new Map();
  /** The spans for which nothing is left to fetch, so that a redraw need not go through them. @type {WeakSet<Span[]>} */
  #complete = new WeakSet();
  /** Worksheets that could not be fetched ahead. They are tried again when their turn comes. @type {Set<number>} */
  #passed = new Set();
  #busy = false;
  #pause = 0;
  /** @type {Trouble | undefined} */
  trouble;

  /** @param {Session} session @param {(request: object) => Promise<any>} post @param {() => void} changed */
  constructor(session, post, changed) {
    this.session = session;
    this.post = post;
    this.changed = changed;
  }

  /** Nothing is suggested from scratch, or where nothing can be changed. @param {Worksheet} worksheet */
  serves(worksheet) {
    const { session } = this;
    return !!session.start.urls.candidates && worksheet.condition !== "scratch" && !session.isLocked(worksheet);
  }

  /** The best first, or nothing while they are on their way. @param {Worksheet} worksheet @param {Span} span */
  for(worksheet, span) {
    return this.serves(worksheet) ? this.#found.get(worksheet.id)?.get(likenessOf(worksheet.editor.text, span)) : [];
  }

  /** Asks now, for a span of a label that has vocabularies and asks for no ids. @param {Worksheet} worksheet @param {Span} span @returns {Promise<Candidate[]>} */
  async onRequest(worksheet, span) {
    const { spans, labels } = worksheet.editor;
    const wanted = [spans.findIndex((one) => keyOf(one) === keyOf(span))];
    if (takesConcept(labels, span) || !labels.get(span.label)?.vocabularies || !this.serves(worksheet)) return [];
    // The search that goes with this tells of any trouble.
    const reply = await this.post({ worksheet: worksheet.id, spans, wanted }).catch(() => undefined);
    return reply?.candidates[0] ?? [];
  }

  /** Asks for what is missing, one request at a time: the active document first, then the next ones. */
  fetch() {
    const { ids, activeId, worksheets } = this.session;
    if (this.#busy || this.#pause || activeId === null) return;
    const at = ids.indexOf(activeId);
    for (const id of ids.slice(at, at + 1 + AHEAD)) {
      const worksheet = worksheets.get(id);
      const wanted = worksheet && (id === activeId || !this.#passed.has(id)) ? this.#wanted(worksheet) : [];
      if (worksheet && wanted.length) return void this.#ask(worksheet, wanted);
    }
  }

  retry() {
    clearTimeout(this.#pause);
    this.#pause = 0;
    this.fetch();
  }

  /** The places of one of each group of like mentions that has no candidates yet, the selected one first. @param {Worksheet} worksheet */
  #wanted(worksheet) {
    const { spans, labels, text, selection } = worksheet.editor;
    if (!this.serves(worksheet)) return [];
    const selected = selection.key ? spans.findIndex((span) => keyOf(span) === selection.key) : -1;
    if (selected >= 0 && lacksName(labels, spans[selected]) && !this.for(worksheet, spans[selected])) return [selected];
    if (this.#complete.has(spans)) return [];
    /** @type {Map<string, number>} */
    const wanted = new Map();
    for (const index of [...(selected < 0 ? [] : [selected]), ...spans.keys()]) {
      const span = spans[index];
      if (takesConcept(labels, span) && !this.for(worksheet, span) && !wanted.has(likenessOf(text, span)))
        wanted.set(likenessOf(text, span), index);
    }
    if (!wanted.size) this.#complete.add(spans);
    return [...wanted.values()].slice(0, MOST_WANTED);
  }

  /** @param {Worksheet} worksheet @param {number[]} wanted */
  async #ask({ id, editor: { spans, text } }, wanted) {
    // The server overlooks a wanted span's own id. Its like mentions must not vouch for that either.
    const named = wanted.map((index) => spans[index]).filter(({ concept }) => concept);
    const alike = new Set(named.flatMap((span) => likeMentions({ text, spans }, span).filter((one) => one !== span)));
    const sent = spans.map((span) => (alike.has(span) ? spanOver(piecesOf(span), { label: span.label }) : span));
    this.#busy = true;
    try {
      const { candidates, names, preparing } = await this.post({ worksheet: id, spans: sent, wanted });
      learnNames(names);
      learnCandidates(candidates.flat());
      const found = this.#found.get(id) ?? new Map();
      if (!preparing) wanted.forEach((index, at) => found.set(likenessOf(text, spans[index]), candidates[at] ?? []));
      this.#found.set(id, found);
      this.trouble = preparing ? "preparing" : undefined;
    } catch (error) {
      if (id === this.session.activeId) this.trouble = troubleOf(/** @type {{status?: number}} */ (error));
      else this.#passed.add(id);
    }
    this.#busy = false;
    if (this.trouble) this.#pause = setTimeout(() => this.retry(), PAUSE_MS[this.trouble]);
    this.changed();
  }
}
