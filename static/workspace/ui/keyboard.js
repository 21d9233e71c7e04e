// The keys. They are told apart by the character that they type, so they work on any layout.

/** @import { App } from "../app.js" */
import { touchedSpans } from "../editor/selection.js";

import { choicesOf } from "./details.js";
import { forgetPresses } from "./pointer.js";

/** The keys that do their job once, however long they are held. */
const ONCE = /^(Enter|Backspace|Delete|[^z])$/i;

/** What the key does here, if anything. @param {App} app @param {KeyboardEvent} event @returns {(() => void) | undefined} */
function actionOf(app, event) {
  const { session } = app;
  const { worksheet } = session;
  const { shiftKey: shift, altKey: alt } = event;
  const control = event.ctrlKey || event.metaKey;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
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
    if (!choice) return undefined;
    const isSet = touched.every((span) => span.label !== label || span.attributes?.[choice.name] === choice.value);
    return run("setAttribute", { label, name: choice.name, value: isSet ? "" : choice.value });
  }
  const label = session.overview.labels.find((known) => known.key === key);
  if (label) return () => app.chooseLabel(label.id, "keys");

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
    Enter: () => (shift ? worksheet && app.set({ dialog: "skip" }) : app.finish()),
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
    if (
      !inText &&
      (event.key === "Tab" || (["Enter", " "].includes(event.key) && target.closest("a, button, summary")))
    )
      return;
    const action = actionOf(app, event);
    if (!action) return;
    event.preventDefault();
    if (event.repeat && ONCE.test(event.key)) return;
    forgetPresses();
    app.focusText();
    app.together(() => {
      app.set({ menu: false, following: true, notice: "" });
      action();
    });
  });
  // A label's key that was kept down while drawing lets go of the label when it comes up.
  addEventListener("keyup", (event) => {
    if (!app.view.pen || app.session.labels.get(app.view.pen)?.key !== event.key.toLowerCase()) return;
    app.set({ penKeyDown: false, pen: app.view.penKeyDown && app.view.penUsed ? undefined : app.view.pen });
  });
}
