// The values and links that are offered for a span which a person adds.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Offering, TOO_LATE_MS, UNSEEN_MS } from "../../static/workspace/offering.js";
import { rebase } from "../../static/workspace/saving/rebase.js";
import { editToday } from "../../static/workspace/text/aliases.js";
import { annotationsOf, endOn } from "../../static/workspace/text/annotations.js";
import { applyEdits } from "../../static/workspace/text/edits.js";
import { chance, layersOf, link, sessionOn, settled, span } from "./cast.js";

const TEXT = "no gout on aspirin but gout now";
const [GOUT, ASPIRIN, LATER] = [span(3, 7, "ill"), span(11, 18, "drug"), span(23, 27, "ill")];
const STATUS = { name: "status", values: ["denied", "doubted"] };
const LABELS = [
  { id: "ill", name: "Ill", attributes: [STATUS] },
  { id: "sign", name: "Sign", attributes: [STATUS] },
  { id: "drug", name: "Drug" },
  { id: "place", name: "Place" },
  { id: "treats", kind: "relation", heads: ["Drug"], tails: ["Ill"] },
  { id: "induces", kind: "relation", between: "concepts", heads: ["Drug"], tails: ["Ill"] },
];
const [DENIED, DOUBTED] = STATUS.values.map((value) => ({ name: "status", value, source: "learner", reason: "why" }));
const STRETCHES = [{ start: 3, end: 18, label: "ill", proposed: [DENIED] }];
const TREATS = { ...link("treats", ASPIRIN, GOUT), source: "learner", reason: "why" };
const told = (one, ...proposed) => ({ values: [{ ...one, proposed }] });

/** A page that can save nothing, and whose offers come when the test says. */
async function working({ labels = LABELS, offers = "/offers/", ahead = { stretches: STRETCHES }, ...more } = {}) {
  const sheet = { text: TEXT, purpose: "label", condition: "assisted", round: 1, state: "open", revision: 0 };
  const worksheets = [1, 2].map((id) => ({ id, ...sheet, spans: [ASPIRIN], shown: null, questions: [], ...more }));
  const overview = { outline: worksheets.map(({ id, state }) => [id, state]), labels, answers: [] };
  const session = sessionOn({ worksheets, overview, urls: { offers }, at: 1, chosen: true, ahead: 3, behind: 3 });
  const page = {
    session,
    sent: worksheets[0],
    time: 0,
    fetched: [],
    asked: [],
    run: (...command) => session.run(...command),
    draw({ start, end, label }) {
      session.run("select", { start, end });
      session.run("label", label);
    },
    async answer(reply) {
      page.asked.shift().resolve({ values: [], links: [], ...reply });
      await settled();
    },
    get editor() {
      return session.worksheets.get(1).editor;
    },
    get values() {
      return page.editor.spans.filter(({ label }) => label !== "drug").map((one) => one.attributes?.status ?? "");
    },
    get gestures() {
      return session.outbox.changes.map(({ kind, gesture }) => gesture ?? kind);
    },
  };
  const post = (request) => {
    if (!request.stretches) return new Promise((resolve) => page.asked.push({ ...request, resolve }));
    page.fetched.push(request.worksheet);
    return Promise.resolve({ available: true, ...ahead });
  };
  page.offering = new Offering(session, post, () => page.time);
  session.changed = () => page.offering.keepUp();
  session.changed();
  await settled();
  return page;
}

test("a span in the reach of a cue has its value in the gesture that draws it, in every document in hand", async () => {
  const page = await working();
  page.draw(GOUT);
  page.draw(LATER);
  assert.deepEqual(
    [page.values, page.fetched],
    [
      ["denied", ""],
      [1, 2],
    ],
  );
  assert.deepEqual(page.session.outbox.changes[0].edits[0].after.proposed, [DENIED]);
});

test("a cue that follows goes by where the span ends", async () => {
  const page = await working({ ahead: { stretches: [{ ...STRETCHES[0], backwards: true }] } });
  page.draw(span(0, 7, "ill"));
  assert.deepEqual(page.values, ["denied"]);
});

test("the answer takes the place of the rough value, and one undo and one redo cover it all", async () => {
  const page = await working();
  page.draw(GOUT);
  assert.deepEqual(page.asked[0].ends, [endOn(GOUT)]);
  await page.answer({ ...told(GOUT, DOUBTED), links: [TREATS] });
  const offered = [page.editor.spans, page.editor.relations];
  assert.deepEqual(offered, [[{ ...GOUT, attributes: { status: "doubted" }, proposed: [DOUBTED] }, ASPIRIN], [TREATS]]);
  page.run("undo");
  assert.deepEqual([page.editor.spans, page.editor.relations], [[ASPIRIN], []]);
  page.run("redo");
  assert.deepEqual([page.editor.spans[0].proposed, page.editor.relations, page.asked], [[DOUBTED], [TREATS], []]);
  const ofLinks = page.session.outbox.changes.flatMap(({ edits }) => edits).filter(({ of }) => of);
  assert.deepEqual(
    ofLinks.map(({ offered }) => offered),
    [true, true, true],
  );
});

test("an answer without a value takes the rough one away, and leaves no trace of it", async () => {
  const page = await working();
  page.draw(GOUT);
  await page.answer(told(GOUT));
  assert.deepEqual(page.editor.spans[0], GOUT);
});

test("the answer's reason takes the place of the stretch's", async () => {
  const page = await working();
  page.draw(GOUT);
  await page.answer(told(GOUT, { ...DENIED, reason: "exactly why" }));
  assert.equal(page.editor.spans[0].proposed[0].reason, "exactly why");
});

test("an answer that says what the stretch did is no change", async () => {
  const page = await working();
  page.draw(GOUT);
  await page.answer(told(GOUT, DENIED));
  assert.deepEqual(page.gestures, ["add pointer"]);
});

for (const [what, meanwhile, values] of [
  ["set the value", (page) => page.run("setAttribute", { name: "status", value: "doubted" }), ["doubted"]],
  ["cleared the value", (page) => page.run("setAttribute", { name: "status", value: "" }), [""]],
  ["kept the span as it is", (page) => page.run("keep"), ["denied"]],
  ["undone the span", (page) => page.run("undo"), []],
  ["removed the span", (page) => page.run("remove"), []],
  ["finished the document", (page) => page.session.finish(), ["denied"]],
  ["finished it and come back", (page) => (page.session.finish(), page.session.open(1)), ["denied"]],
  ["read on for a while", (page) => (page.time += TOO_LATE_MS), ["denied"]],
])
  test(`a late value changes nothing once the person has ${what}`, async () => {
    const page = await working();
    page.draw(GOUT);
    meanwhile(page);
    const before = page.gestures;
    await page.answer(told(GOUT, values[0] === "denied" ? DOUBTED : DENIED));
    assert.deepEqual([page.values, page.gestures], [values, before]);
  });

test("a late link is not made where the person has linked or unlinked the two", async () => {
  for (const unlinks of [false, true]) {
    const page = await working();
    page.draw(GOUT);
    page.run("link", link("treats", ASPIRIN, GOUT));
    if (unlinks) page.run("takeBackLink", link("treats", ASPIRIN, GOUT));
    await page.answer({ links: [TREATS] });
    assert.deepEqual(page.editor.relations, unlinks ? [] : [link("treats", ASPIRIN, GOUT)]);
  }
});

test("an answer that comes after the next gesture still goes with its own span's undo", async () => {
  const page = await working();
  page.draw(GOUT);
  page.draw(span(28, 31, "place"));
  await page.answer({ links: [TREATS] });
  page.run("undo");
  assert.deepEqual([page.editor.relations, page.asked], [[TREATS], []]);
  page.run("undo");
  assert.deepEqual([page.editor.spans, page.editor.relations], [[ASPIRIN], []]);
});

test("a resize keeps what was offered, and asks again only if the answer had not come", async () => {
  const page = await working();
  page.draw(GOUT);
  page.run("reshape", [[3, 10]]);
  await page.answer({ links: [TREATS] });
  const wider = span(3, 10, "ill");
  assert.deepEqual([page.editor.relations, page.asked[0].ends], [[], [endOn(wider)]]);
  await page.answer({ ...told(wider, DENIED), links: [{ ...TREATS, tail: endOn(wider) }] });
  page.run("reshape", [[3, 7]]);
  assert.deepEqual([page.editor.spans[0].proposed, page.editor.relations, page.asked], [[DENIED], [TREATS], []]);
});

test("a new label gets its own offers, but not a value that the person has cleared", async () => {
  const page = await working({ spans: [span(3, 7, "place"), ASPIRIN] });
  page.run("nextSpan", { by: 1 });
  page.run("label", "ill");
  await page.answer({ ...told(GOUT, DENIED), links: [TREATS] });
  assert.deepEqual([page.values, page.editor.relations], [["denied"], [TREATS]]);
  page.run("setAttribute", { name: "status", value: "" });
  page.run("label", "sign");
  await page.answer(told(span(3, 7, "sign"), DENIED));
  assert.deepEqual([page.values, page.editor.relations], [[""], []]);
});

test("a suggestion that is removed and drawn again gets its value again, unlike one that is cleared and re-labelled", async () => {
  const suggested = (label) => ({ ...GOUT, label, attributes: { status: "denied" }, source: "a rule" });
  const page = await working({ spans: [suggested("ill")] });
  page.run("nextSpan", { by: 1 });
  page.run("remove");
  page.draw(GOUT);
  const other = await working({ spans: [suggested("sign")] });
  other.run("nextSpan", { by: 1 });
  other.run("setAttribute", { name: "status", value: "" });
  other.run("label", "ill");
  assert.deepEqual([page.values, other.values], [["denied"], [""]]);
});

test("a repeat gives each mention the value of its own context, unless the person chose one", async () => {
  const page = await working();
  page.draw(GOUT);
  await page.answer(told(GOUT, DENIED));
  page.run("repeat");
  assert.deepEqual([page.values, page.asked[0].ends], [["denied", ""], [endOn(LATER)]]);

  const other = await working();
  other.draw(LATER);
  other.run("setAttribute", { name: "status", value: "doubted" });
  other.run("repeat");
  await other.answer({});
  await other.answer(told(GOUT, DENIED));
  assert.deepEqual(other.values, ["doubted", "doubted"]);
});

test("a concept's first mention is offered its links", async () => {
  const page = await working({ spans: [GOUT, { ...ASPIRIN, concept: "A" }] });
  page.run("nextSpan", { by: 1 });
  page.run("setConcept", { concept: "G" });
  assert.deepEqual(page.asked[0].ends, ["G"]);
  await page.answer({ links: [{ ...link("induces", "A", "G"), source: "learner" }] });
  assert.equal(page.editor.relations.length, 1);
  page.run("undo");
  assert.deepEqual([page.editor.spans[0], page.editor.relations], [GOUT, []]);
});

test("a value's key is taken as unseen only just after the page has set that value", async () => {
  const page = await working();
  page.draw(GOUT);
  const isUnseen = (choice) => page.offering.hasJustChanged([page.editor.spans[0]], choice);
  assert.deepEqual([isUnseen(DENIED), isUnseen(DOUBTED)], [true, false]);
  page.time += UNSEEN_MS;
  assert.equal(isUnseen(DENIED), false);
});

for (const [what, how] of Object.entries({
  "only spans": { labels: [{ id: "ill" }, { id: "drug" }] },
  "a study as it was published": { offers: "" },
  "work from scratch": { condition: "scratch" },
  adjudication: { purpose: "adjudication" },
  training: { purpose: "training" },
  "a second round": { round: 2 },
  "a finished document": { state: "finished" },
}))
  test(`nothing is asked for ${what}`, async () => {
    const page = await working(how);
    page.draw(GOUT);
    assert.deepEqual([page.fetched, page.asked, page.editor.spans[0]], [[], [], GOUT]);
  });

test("nothing more is asked about a document for which the server has no offers", async () => {
  const page = await working({ ahead: { available: false, stretches: [] } });
  page.draw(GOUT);
  assert.deepEqual([page.fetched, page.asked], [[1, 2], []]);
});

test("an unsent offer that another tab has overtaken is dropped without a conflict", async () => {
  const page = await working({ ahead: { stretches: [] } });
  page.draw(GOUT);
  await page.answer({ ...told(GOUT, DENIED), links: [TREATS] });
  const again = (theirs) =>
    rebase(page.session.labels, { ...page.sent, ...theirs }, page.session.outbox.changes.slice(1));
  const doubted = { ...GOUT, attributes: { status: "doubted" } };
  for (const [theirs, relations] of [
    [{ spans: [doubted, ASPIRIN] }, [TREATS]],
    [{ spans: [doubted] }, []],
    [{ spans: [GOUT, ASPIRIN], state: "finished" }, []],
  ]) {
    const { annotations, conflicts } = again(theirs);
    assert.deepEqual([annotations.spans, annotations.relations, conflicts], [theirs.spans, relations, []]);
  }
});

test("what was proposed follows a renaming of its attribute", () => {
  const renamings = [{ attribute: "status", to: "assertion" }];
  const labels = new Map([["ill", { id: "ill", merged_into: "new", renamings }]]);
  const { after } = editToday(labels, { before: null, after: { ...GOUT, proposed: [DENIED] } });
  assert.deepEqual(after.proposed, [{ ...DENIED, name: "assertion" }]);
});

test("whenever answers come among random gestures, the saved edits give the page's annotations, and undo empties it", async () => {
  for (let seed = 0; seed < 25; seed += 1) {
    const [roll, page] = [chance(seed), await working({ spans: [] })];
    const any = (some) => some[roll(some.length)];
    for (let count = 0; count < 40; count += 1) {
      const { spans, ends } = page.asked[0] ?? {};
      if (ends && roll(2)) {
        const own = spans.filter((one) => ends.some((end) => `${end}` === `${endOn(one)}`));
        const links = own.flatMap((one) => [link("treats", one, any(spans)), link("treats", any(spans), one)]);
        const values = own.map((one) => ({ ...one, proposed: any([[], [DENIED], [DOUBTED]]) }));
        await page.answer({ values, links: links.map((one) => ({ ...one, source: "learner" })) });
      } else if (!roll(3)) page.draw({ ...any([GOUT, ASPIRIN, LATER]), label: any(["ill", "drug"]) });
      else
        page.run(
          ...any([
            ["nextSpan", { by: 1 }],
            ["label", any(["ill", "drug", "sign"])],
            ["extend", { by: any([1, -1]) }],
            ["setAttribute", { name: "status", value: any(["denied", ""]) }],
            ...["remove", "repeat", "undo", "redo"].map((name) => [name]),
          ]),
        );
    }
    const saved = applyEdits(
      annotationsOf({ spans: [] }),
      page.session.outbox.changes.flatMap(({ edits }) => edits),
    );
    assert.deepEqual(saved, layersOf(page.editor), `seed ${seed}`);
    while (page.editor.done.length) page.run("undo");
    assert.deepEqual([page.editor.spans, page.editor.relations], [[], []], `seed ${seed}`);
  }
});
