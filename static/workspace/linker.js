// Making links: choose the span to start at unless it is selected, then any number of ends, and a label where several fit.

/** @import { App } from "./app.js" */
/** @import { Offer } from "./editor/link-ends.js" */
/** @import { Editor, Relation, Span, Via, Worksheet } from "./types.js" */
import { endsFor, linksOf, startsIn } from "./editor/link-ends.js";
import { fits, withLabel } from "./editor/links-and-categories.js";
import { onAnnotation, onSpan, selectedLink, selectedSpan } from "./editor/selection.js";
import { reversed, twinOf } from "./text/annotations.js";
import { ownEdits } from "./text/edits.js";
import { ofKind } from "./text/scheme.js";
import { keyOf } from "./text/spans.js";
import { firstSpanInView } from "./ui/geometry.js";
import { _ } from "./ui/html.js";
import { ruleOf, sentenceOf, whyNoLink } from "./ui/link-words.js";
import { tentativeIn } from "./ui/tentative.js";

/** It needs no Shift on English and Spanish keyboards. Where it is a dead key, the second one serves. */
export const LINK_KEYS = ["'", ">"];
const KEYS = [..."1234567890qwertyuiopasdfghjklzxcvbnm"];
const FEWEST_KEYS = 9;

/**
 * @typedef {object} Linking
 * @property {string} [from] the key of the span that the links start at, once that is chosen
 * @property {Relation[]} since the links at that moment. Ends are ranked by these, so their keys stay while more are made
 * @property {Relation[]} suggested those of them that nobody had touched
 * @property {number} first the first offer that has a key, where there are more offers than keys
 * @property {string} [only] a label that was chosen beforehand
 * @property {Span} [to] the end for which a label is being asked
 * @property {Relation} [picked] the link whose key was pressed last
 * @property {[x: number, y: number]} [pointer] while a link is dragged
 *
 * @typedef {Offer & {key?: string}} KeyedOffer
 */

/** Its state is `app.view.linking`, which is there only while links are being made. */
export class Linker {
  /** The offers, and what they were worked out from. @type {{from: unknown[], offers: Offer[]}} */
  #known = { from: [], offers: [] };

  /** @param {App} app */
  constructor(app) {
    this.app = app;
  }

  get labels() {
    return ofKind(this.app.session.overview.labels, "relation");
  }

  get #editor() {
    return /** @type {Editor} */ (this.app.session.worksheet?.editor);
  }

  get #chosenLabels() {
    const only = this.labels.filter(({ id }) => id === this.app.view.linking?.only);
    return only.length ? only : this.labels;
  }

  /** The categories keep their own keys. */
  get #keys() {
    const categories = ofKind(this.app.session.overview.labels, "category");
    const free = KEYS.filter((key) => !categories.some((label) => label.key === key));
    return free.length < FEWEST_KEYS ? KEYS : free;
  }

  /** The spans that can be picked just now: starts, or ends. @returns {KeyedOffer[]} */
  get offers() {
    const { linking } = this.app.view;
    if (!linking) return [];
    const [editor, keys] = [this.#editor, this.#keys];
    const from = [editor.spans, linking.from, linking.since, linking.only, this.app.session.overview];
    if (from.some((part, index) => part !== this.#known.from[index])) {
      const [start, labels] = [linking.from && selectedSpan(editor), this.#chosenLabels];
      const offers = start
        ? endsFor({ ...editor, relations: linking.since }, labels, start, (link) => linking.suggested.includes(link))
        : startsIn(editor, labels);
      this.#known = { from, offers };
    }
    const first = Math.max(0, Math.min(linking.first, this.#known.offers.length - keys.length));
    const hasKey = (/** @type {number} */ index) => !linking.pointer && first <= index && index < first + keys.length;
    return this.#known.offers.map((offer, index) =>
      hasKey(index) ? { ...offer, key: keys[index % keys.length] } : offer,
    );
  }

  /** The links to choose from while a label is asked for, each with its label's key where that tells it apart. */
  get choices() {
    const to = this.app.view.linking?.to;
    const links = (to && this.#offerOn(to)?.links) ?? [];
    const own = links.map(({ label }) => this.app.session.labels.get(label)?.key);
    const spare = KEYS.filter((key) => !own.includes(key));
    return links.map((link, index) => ({
      link,
      key: (own.indexOf(own[index]) === index && own[index]) || spare.shift(),
    }));
  }

  /** @param {Span} span */
  #offerOn(span) {
    return this.offers.find(({ spans }) =>
      spans.some((other) => other.start === span.start && keyOf(other) === keyOf(span)),
    );
  }

  /** @param {Partial<Linking>} changes */
  change(changes) {
    const { linking } = this.app.view;
    if (linking) this.app.set({ linking: { ...linking, ...changes } });
  }

  stop() {
    this.app.set({ linking: undefined });
  }

  /** Offers ends for the selected span, or else spans to start at. @param {{only?: string, elsewhere?: boolean}} [how] */
  start({ only, elsewhere } = {}) {
    const { app } = this;
    if (!app.session.worksheet) return;
    if (app.session.isLocked(app.session.worksheet)) return app.set({ notice: _("This document can only be read.") });
    const editor = this.#editor;
    const suggested = editor.relations.filter(tentativeIn(app.session.worksheet));
    const from = elsewhere ? undefined : selectedSpan(editor);
    app.together(() => {
      app.set({
        menu: false,
        pen: undefined,
        linking: { from: from && keyOf(from), since: editor.relations, suggested, first: 0, only },
      });
      if (this.offers.length) return this.followScrolling();
      const notice = from
        ? whyNoLink(editor, this.#chosenLabels, from)
        : _("Nothing in this document can be linked yet.");
      // The next key is then likely to be wanted for another span.
      if (from) this.start({ only, elsewhere: true });
      else this.stop();
      app.set({ notice });
    });
  }

  /** Where there are more starts than keys, those from the top of the screen on have them. */
  followScrolling() {
    const { linking } = this.app.view;
    if (!linking || linking.from) return;
    const top = firstSpanInView();
    const first = this.offers.filter(({ spans }) => spans[0].start < top).length;
    if (first !== linking.first) this.change({ first });
  }

  /** Gives the keys to the next offers, going round. */
  more() {
    const { offers } = this;
    this.change({ first: (offers.findLastIndex(({ key }) => key) + 1) % offers.length });
  }

  /** Takes a span as the start, or as an end. By keys more ends can follow. @param {Span} span @param {Via} via */
  pick(span, via) {
    const { app } = this;
    const { from, only } = app.view.linking ?? {};
    const [start, links] = [selectedSpan(this.#editor), this.#offerOn(span)?.links ?? []];
    const isTentative = tentativeIn(/** @type {Worksheet} */ (app.session.worksheet));
    const suggested = links.filter((link) => twinOf(this.#editor, link, "relation") && isTentative(link));
    if (!from || !start) {
      // The lines around a span come into view, for its ends. Any mention stands for a concept, so that moves nothing.
      app.set({ following: via === "keys" && this.#offerOn(span)?.links.some(({ head }) => typeof head !== "string") });
      app.session.run("select", onSpan(span));
      this.start({ only });
    } else if (!links.length) app.set({ notice: whyNoLink(this.#editor, this.#chosenLabels, start, span) });
    else if (via === "keys" && suggested.length === 1) this.make(suggested[0], via);
    else if (links.length > 1) this.change({ to: span });
    else this.make(links[0], via);
  }

  /** A key never removes a link, since it is pressed by habit: it accepts one that is there, and a pointer selects that. @param {Relation} link @param {Via} via */
  make(link, via) {
    const { session } = this.app;
    const held = twinOf(this.#editor, link, "relation");
    if (held && via === "pointer") session.run("select", onAnnotation(held));
    else if (held && session.worksheet && !tentativeIn(session.worksheet)(held))
      this.app.set({
        notice: _("You have this link already: “{words}”. Backspace removes it.", {
          words: sentenceOf(this.#editor, held),
        }),
      });
    else session.run("link", held ?? link, via);
    if (via === "pointer") this.stop();
    else this.change({ to: undefined, picked: link });
  }

  /** Removes the link that was picked or made last from this span, and never the span itself. */
  takeBack() {
    const { since = [], to, picked } = this.app.view.linking ?? {};
    const editor = this.#editor;
    const link =
      (picked && twinOf(editor, picked, "relation")) ??
      ownEdits(editor.done.flat())
        .flatMap((edit) => (edit.of === "relation" && edit.after && twinOf(editor, edit.after, edit.of)) || [])
        .findLast((made) => !twinOf({ ...editor, relations: since }, made, "relation"));
    if (link && !to) this.app.session.run("takeBackLink", link, "keys");
    else this.back();
  }

  /** From the question about a label to the ends, and from there out. */
  back() {
    if (this.app.view.linking?.to) this.change({ to: undefined });
    else this.stop();
  }

  /** Re-labels the selected link, or starts links that will have this label. @param {string} id @param {Via} via */
  chooseLabel(id, via) {
    const link = this.app.session.worksheet && selectedLink(this.#editor);
    const choice = this.choices.find((one) => one.link.label === id);
    if (choice) this.make(choice.link, via);
    else if (!link && this.app.view.linking?.only === id) this.stop();
    else if (!link) this.start({ only: id });
    else if (withLabel(this.#editor, link, id)) this.app.session.run("relabelLink", id, via);
    else this.#refuse(id);
  }

  /** Whether a link is selected that may lead the other way. */
  get canReverse() {
    const [editor, link] = [this.#editor, selectedLink(this.#editor)];
    return !!link && editor.labels.get(link.label)?.directed !== false && fits(editor, reversed(link));
  }

  /** @param {Via} via */
  reverse(via) {
    const link = selectedLink(this.#editor);
    if (this.canReverse) this.app.session.run("reverse", undefined, via);
    else if (link) this.#refuse(link.label);
  }

  /** @param {string} id */
  #refuse(id) {
    const label = this.app.session.labels.get(id);
    this.app.set({ notice: label && ruleOf(this.app.session.labels, label) });
  }

  /** To the next or previous link or category. From a span, to the first or last of its own. @param {number} by */
  next(by) {
    const { session } = this.app;
    if (!session.worksheet) return;
    const editor = this.#editor;
    const span = selectedSpan(editor);
    const own = span ? linksOf(editor.relations, span) : [];
    session.run("nextSpan", { by, stops: own.length ? own : [...editor.relations, ...editor.categories] });
  }
}
