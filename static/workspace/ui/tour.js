// A minute's practice on a made-up text. It is a session of its own, so nothing that happens in it is saved.

/** @import { App } from "../app.js" */
/** @import { Editor, Label, Overview, SentWorksheet } from "../types.js" */
import { LINK_KEYS } from "../linker.js";
import { Clock } from "../saving/clock.js";
import { Outbox } from "../saving/outbox.js";
import { browserStorage, store } from "../saving/storage.js";
import { Session } from "../session.js";
import { quoteOf } from "../text/spans.js";
import { _, html, keys } from "./html.js";

const OFFERED_FOR = 10; // documents, after which a person is no longer new

/** @param {string} owner */
const seenKey = (owner) => `forelabel.toured.${owner}`;

/** Whether this person has neither taken nor declined the tour in this browser. @param {string} owner */
export const tourIsNew = (owner) => !browserStorage()?.getItem(seenKey(owner));

// Translators: the tour's practice text. Keep four spans in brackets, in this order: a drug, a wrong span that is no
// illness, an illness, and the first of an illness's two words. One more word must follow that one: a drug.
const practiceText = () => _("[Aspirin] in the [morning] for [fever] or [chest] pain, ibuprofen at night");

/** @param {App} app */
function practice({ work }) {
  const marked = practiceText();
  const spans = [...marked.matchAll(/\[(.*?)\]/g)].map(({ index, 1: words }, place) => {
    const start = index - 2 * place;
    return { start, end: start + words.length, label: place % 2 ? "illness" : "drug", source: _("the tour") };
  });
  const text = marked.replace(/[[\]]/g, "");
  /** @type {SentWorksheet} */
  const worksheet = {
    id: 0,
    text,
    spans,
    shown: null,
    sections: [],
    condition: "assisted",
    purpose: "label",
    round: 1,
    readOnly: false,
    document: "",
    state: "open",
    revision: 0,
    note: "",
    questions: [],
    extra: null,
  };
  // Links and categories are practised only by those who will meet them.
  /** @type {Label[]} */
  const others = [
    {
      id: "link",
      kind: "relation",
      name: _("Treats"),
      key: "1",
      colour: "blue",
      heads: [_("Drug")],
      tails: [_("Illness")],
    },
    { id: "category", kind: "category", name: _("Prescription"), key: "p", colour: "orange" },
  ];
  /** @type {Label[]} */
  const labels = [
    { id: "illness", name: _("Illness"), key: "1", colour: "red" },
    { id: "drug", name: _("Drug"), key: "2", colour: "green" },
    ...others.filter(({ kind }) => work.overview.labels.some((label) => label.kind === kind)),
  ];
  /** @type {Overview} */
  const overview = { outline: [[0, "open"]], labels, guidelines: "", answers: [], askSatisfaction: false };
  return new Session(
    {
      ...work.start,
      overview,
      lookups: [],
      urls: {},
      note: "",
      language: "",
      view: "list",
      at: 0,
      worksheets: [worksheet],
    },
    {
      outbox: new Outbox(null, "", ""),
      clock: new Clock(() => 0),
      purposeOf: work.purposeOf,
      post: () => new Promise(() => {}),
    },
  );
}

/** @param {Session} session @returns {{keys: string, words: string, byTouch: string, done: (editor: Editor) => unknown}[]} */
function stepsOf({ worksheets, labels }) {
  const {
    shown,
    editor: { text },
  } = /** @type {import("../types.js").Worksheet} */ (worksheets.get(0));
  const [, wrong, mislabelled, short] = shown.spans;
  const at = (/** @type {Editor} */ { spans }, /** @type {number} */ start) =>
    spans.find((span) => span.start === start);
  const quoting = (/** @type {typeof wrong} */ span) => ({ quote: quoteOf(text, span) });
  return [
    {
      keys: "Tab ⌫",
      words: _("“{quote}” is no illness. Press Tab until it is selected, then Backspace.", quoting(wrong)),
      byTouch: _("“{quote}” is no illness. Tap the name under it, then Remove.", quoting(wrong)),
      done: (editor) => !at(editor, wrong.start),
    },
    {
      keys: "Tab 1",
      words: _("“{quote}” has the wrong label. Tab to it and press 1.", quoting(mislabelled)),
      byTouch: _("“{quote}” has the wrong label. Tap the name under it, then Illness.", quoting(mislabelled)),
      done: (editor) => at(editor, mislabelled.start)?.label === "illness",
    },
    {
      keys: "Tab ⇧ →",
      words: _("“{quote}” is one word short. Tab to it, then hold Shift and press the right arrow.", quoting(short)),
      byTouch: _(
        "“{quote}” is one word short. Tap the name under it, and drag its right handle over the next word.",
        quoting(short),
      ),
      done: (editor) => Number(at(editor, short.start)?.end) > short.end,
    },
    {
      keys: "→ 2",
      words: _("The next word is a drug that was missed. Press the right arrow, then 2."),
      byTouch: _("The next word is a drug that was missed. Tap it, then Drug."),
      done: (editor) => editor.spans.some((span) => span.start > short.end),
    },
    ...(labels.has("link")
      ? [
          {
            keys: `${LINK_KEYS[0]} 1`,
            words: _(
              "Now link that drug with an illness. Press the apostrophe, then the key that appears by the illness.",
            ),
            byTouch: _("Now link that drug with an illness. Tap the name under it, then Link it, then the illness."),
            done: (/** @type {Editor} */ editor) => editor.relations.length,
          },
        ]
      : []),
    ...(labels.has("category")
      ? [
          {
            keys: "p",
            words: _("A category is a label on the whole text. This one is a prescription: press p."),
            byTouch: _("A category is a label on the whole text. Tap Prescription, above the text."),
            done: (/** @type {Editor} */ editor) => editor.categories.length,
          },
        ]
      : []),
    {
      keys: "⏎",
      words: _("That is all there is to it. Enter finishes a document and brings the next."),
      byTouch: _("That is all there is to it. Done finishes a document and brings the next."),
      done: () => false,
    },
  ];
}

/** @param {App} app */
function endTour(app) {
  app.work.clock.take(); // practice is not time spent on the document
  app.session = app.work;
  app.set({ tourStep: undefined, pen: undefined });
  app.focusText();
}

/** @param {App} app */
function dismissOffer(app) {
  store(browserStorage(), seenKey(app.work.start.owner), "yes");
  app.set({ tourOffered: false });
  app.focusText();
}

/** @param {App} app */
export function startTour(app) {
  app.work.recordTime();
  app.work.sender.send();
  const session = (app.session = practice(app));
  session.changed = () => {
    if (app.session !== session) return;
    if (!session.worksheet) return endTour(app);
    const { editor } = session.worksheet;
    app.set({ tourStep: stepsOf(session).findIndex((step) => !step.done(editor)) });
  };
  app.set({ tourStep: 0, pen: undefined });
  dismissOffer(app);
}

/** @param {{app: App}} props */
export const TourOffer = ({ app }) =>
  app.view.tourOffered &&
  app.hasSpans &&
  [...app.work.outline.values()].filter((state) => state === "finished").length < OFFERED_FOR &&
  app.work.activeId !== null &&
  html`<div class="panel tour-offer">
    <p>
      ${_("New here?")} <button class="link" onClick=${() => startTour(app)}>${_("Take the one-minute tour")}</button>
    </p>
    <button class="shut" aria-label=${_("No, thanks")} title=${_("No, thanks")} onClick=${() => dismissOffer(app)}>
      ×
    </button>
  </div>`;

/** @param {{app: App}} props */
export function Tour({ app }) {
  const { tourStep } = app.view;
  if (tourStep === undefined) return null;
  const steps = stepsOf(app.session);
  return html`<div class="tour" role="status">
    <h2>${_("Practice: step {step} of {steps}", { step: tourStep + 1, steps: steps.length })}</h2>
    <p class="by-keys">${steps[tourStep].words}</p>
    <p class="by-touch">${steps[tourStep].byTouch}</p>
    <p class="chips">
      ${keys(steps[tourStep].keys)} <button class="link" onClick=${() => endTour(app)}>${_("End the tour")}</button>
    </p>
  </div>`;
}
