// What the tests share: a scheme, a short way to drive an editor, and seeded chance.

import { commands, openEditor } from "../../static/workspace/editor/reducer.js";
import { Clock } from "../../static/workspace/saving/clock.js";
import { Outbox } from "../../static/workspace/saving/outbox.js";
import { Session } from "../../static/workspace/session.js";
import { annotationsOf, endOn, filtered } from "../../static/workspace/text/annotations.js";
import { Passage } from "../../static/workspace/text/offsets.js";
import { quoteOf } from "../../static/workspace/text/spans.js";

export const LABELS = [
  { id: "ill", attributes: [{ name: "type", values: ["cause", "effect"] }] },
  { id: "drug" },
  { id: "abbr", overlap: "any" },
  { id: "dose", overlap: "nest", attributes: [{ name: "amount" }, { name: "unit" }, { name: "magnitude" }] },
  { id: "unit", overlap: "nest" },
];
const RELATIONS = [
  { id: "has", kind: "relation" },
  { id: "treats", kind: "relation" },
];
export const byId = (scheme) => new Map(scheme.map((label) => [label.id, label]));
export const labels = byId([...LABELS, ...RELATIONS]);

export const span = (start, end, label, more) => ({ start, end, label, ...more });

export const link = (label, ...ends) => {
  const [head, tail] = ends.map((end) => (typeof end === "string" ? end : endOn(end)));
  return { label, head, tail };
};

export const layersOf = ({ spans, relations, categories }) => ({ spans, relations, categories });

export const editing = (text, ...spans) => editingAll(text, { spans });

/** Drives an editor: `run` takes a command, and leaves its editor and its edits on the driver. */
export function editingAll(text, sent, known = labels) {
  const annotations = annotationsOf(sent);
  const driver = {
    editor: openEditor(
      new Passage(text),
      known,
      annotations,
      filtered(annotations, ({ source }) => source),
    ),
    run(name, argument) {
      const result = commands[name](driver.editor, argument);
      return Object.assign(driver, { edits: undefined }, result);
    },
    select: (start, end) => driver.run("select", { start, end }),
    tab: (by = 1) => driver.run("nextSpan", { by }),
    get marked() {
      return driver.editor.spans.map((held) => `${quoteOf(driver.editor.text, held)}:${held.label}`);
    },
    get selected() {
      return driver.editor.text.slice(driver.editor.selection.start, driver.editor.selection.end);
    },
  };
  return driver;
}

/** A session that stores nothing and whose clock stands still. By default its server never answers. */
export const sessionOn = (start, post = () => new Promise(() => {})) =>
  new Session(start, { outbox: new Outbox(null, "", ""), clock: new Clock(() => 0), post, purposeOf: () => ({}) });

/** Waits until all that was promised so far has run. */
export const settled = () => new Promise((resolve) => setTimeout(resolve));

/** A function that gives whole numbers below its argument, the same ones for the same seed. */
export function chance(seed) {
  let state = seed * 7919 + 1;
  return (below) => (state = (state * 48271) % 2147483647) % below;
}

export function randomCommand(roll) {
  const by = roll(3) ? 1 : -1;
  return [
    ["nextSpan", { by }],
    ["nextWord", by],
    ["nextWord", by],
    ["extend", { by, exact: !roll(4), edge: roll(3) ? undefined : "start" }],
    ["label", LABELS[roll(LABELS.length)].id],
    ["label", LABELS[roll(LABELS.length)].id],
    ["setAttribute", { name: "type", value: ["cause", "effect", ""][roll(3)] }],
    ["addFragment"],
    ["dropFragment", -1],
    ["remove"],
    ["repeat"],
    ["undo"],
    ["redo"],
  ][roll(13)];
}
