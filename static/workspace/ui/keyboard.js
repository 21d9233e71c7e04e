// The keys. They are told apart by the character that they type, so they work on any layout.

/** @import { App } from "../app.js" */
import { selectedLink, touchedSpans } from "../editor/selection.js";
import { LINK_KEYS } from "../linker.js";
import { wordsFor } from "../purposes/index.js";
import { choicesOf } from "./details.js";
import { linkingAction } from "./linking.js";
import { forgetPresses } from "./pointer.js";

/** The keys that do their job once, however long they are held. */
const ONCE = /^(Enter|Backspace|Delete|[^z])$/i;

/** A character in lower case, or a key's name. WebKit on Linux has no name for Tab with Shift. @param {KeyboardEvent} event */
const keyOf = ({ key, code }) => (key.length === 1 ? key.toLowerCase() : key === "Unidentified" ? code : key);

/** What the key does here, if anything. @param {App} app @param {KeyboardEvent} event @returns {(() => void) | undefined} */
function actionOf(app, event) {
  const { session } = app;
  const { worksheet } = session;
  const { shiftKey: shift, altKey: alt } = event;
  const control = event.ctrlKey || event.metaKey;
  const key = keyOf(event);
  /** @param {Parameters<typeof session.run>[0]} name @param {unknown} [argument] */
  const run = (name, argument) => () => session.run(name, argument, "keys");

  if (key === "ArrowLeft" || key === "ArrowRight") {
    const by = key === "ArrowRight" ? 1 : -1;
    if (shift) return run("extend", { by, exact: alt, edge: control ? "start" : undefined });
    return alt ? undefined : run(control ? "nextClause" : "nextWord", by);
  }
  if (key === "Home" || key === "End") return run("toLimit", { by: key === "End" ? 1 : -1, extend: shift });
  if (control && !alt) {
    return {
      z: shift ? run("redo") : () => app.undo("keys"),
      y: run("redo"),
      a: run("selectAll"),
      Enter: () => app.finish(),
    }[key];
  }
  if (alt && !control) return undefined; // both together are AltGr, which types a character

  if (shift && /^[a-z]$/.test(key)) {
    const touched = worksheet ? touchedSpans(worksheet.editor) : [];
    const label = touched.map((span) => span.label).find((id) => choicesOf(session.labels.get(id)).length);
    const choice = choicesOf(session.labels.get(label ?? "")).find((held) => held.key === key);
    if (!choice) return app.concepts.action(key, true);
    if (app.offering.hasJustChanged(touched, choice)) return () => {};
    const isSet = touched.every((span) => span.label !== label || span.attributes?.[choice.name] === choice.value);
    return run("setAttribute", { label, name: choice.name, value: isSet ? "" : choice.value });
  }
  // The labels of links have keys of their own, which count only while a link is selected.
  const link = worksheet && selectedLink(worksheet.editor);
  const keyed = session.overview.labels.filter((known) => known.key === key);
  const label =
    (link && keyed.find(({ kind }) => kind === "relation")) ?? keyed.find(({ kind }) => kind !== "relation");
  if (label) return () => app.chooseLabel(label.id, "keys");
  const onConcept = app.concepts.action(key, false);
  if (onConcept) return onConcept;
  if (app.linker.labels.length) {
    if (LINK_KEYS.includes(key)) return () => (link ? app.linker.reverse("keys") : app.linker.start());
    if (shift && (key === "ArrowDown" || key === "ArrowUp")) return () => app.linker.next(key === "ArrowDown" ? 1 : -1);
  }

  return {
    Tab: () => app.nextSpan(shift ? -1 : 1),
    Backspace: () => app.remove("keys"),
    Delete: () => app.remove("keys"),
    " ": () => app.keep("keys"),
    ".": run("repeat"),
    "+": run("addFragment"),
    "-": run("dropFragment", -1),
    "=": run("selectWords"),
    ",": () => /** @type {HTMLElement | null} */ (document.querySelector(".details input"))?.focus(),
    "/": () => app.set({ dialog: "find" }),
    "?": () => app.set({ dialog: "keys" }),
    Enter: () => (shift ? worksheet && wordsFor(worksheet).skip !== "" && app.set({ dialog: "skip" }) : app.finish()),
    ArrowUp: () => session.move(-1),
    ArrowDown: () => session.move(1),
    Escape: () => app.leaveText(),
  }[key];
}

/** @param {App} app */
export function listenToKeys(app) {
  addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.isComposing || app.view.dialog || target.closest("input, textarea, select")) return;
    // Outside the text, Tab moves the focus, and Enter and Space work the button that has it.
    const inText = target.matches(".desk, body") && app.session.activeId !== null;
    const key = keyOf(event);
    if (!inText && (key === "Tab" || (["Enter", " "].includes(key) && target.closest("a, button, summary")))) return;
    const control = event.ctrlKey || event.metaKey;
    const plain = !control && !event.altKey && !(event.shiftKey && /^[a-z]$/i.test(event.key));
    const linking = app.view.linking && plain && linkingAction(app, key);
    const action = linking || actionOf(app, event);
    // A character with no job here must not reach Firefox, which would start a search with it and take the focus.
    if (action || (key.length === 1 && !control && !event.altKey)) event.preventDefault();
    if (!action) return;
    if (event.repeat && ONCE.test(event.key)) return;
    forgetPresses();
    app.focusText();
    app.together(() => {
      app.set({ menu: false, following: true, notice: "" });
      // Any other key does its usual job, and only undo and redo leave the linking on.
      if (!linking && !(control && /^[zy]$/i.test(event.key))) app.linker.stop();
      action();
    });
  });
  // A label's key that was kept down while drawing lets go of the label when it comes up.
  addEventListener("keyup", (event) => {
    if (!app.view.pen || app.session.labels.get(app.view.pen)?.key !== event.key.toLowerCase()) return;
    app.set({ penKeyDown: false, pen: app.view.penKeyDown && app.view.penUsed ? undefined : app.view.pen });
  });
}
