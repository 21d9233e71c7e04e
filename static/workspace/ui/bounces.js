// One press does one thing. The rest of a double click, and a held or bouncing Enter, would land on the next document.

/** @import { App } from "../app.js" */

// No hand presses a key again this soon after pressing it, or after letting it go.
const [PRESS_MS, RELEASE_MS] = [100, 40];
// Nobody has seen a long text sooner than this. A short one may be finished as soon as it is drawn.
const GLANCE_MS = { reading: 400, list: 0 };
// The usual limit of a double click, and how far a finger strays between two taps.
const [SECOND_CLICK_MS, SECOND_CLICK_PIXELS] = [500, 24];
/** The buttons that put something else under the pointer. */
const TURNING = ".finish button, .alerts button, dialog button, .ending button";

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {App} app */
function ignoreRepeatedEnter(app) {
  /** When Enter last went down and came up, while nothing else has been pressed since. @type {{down: number, up: number} | null} */
  let enter = null;
  const listen = (/** @type {string} */ type, /** @type {(event: KeyboardEvent) => void} */ listener) =>
    addEventListener(type, /** @type {EventListener} */ (listener), { capture: true });
  listen("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return void (enter = null);
    const now = event.timeStamp;
    const tooSoon =
      enter &&
      (now - enter.down < PRESS_MS ||
        now - enter.up < RELEASE_MS ||
        now - app.shownAt < GLANCE_MS[app.session.start.view]);
    if (event.repeat || tooSoon) swallow(event);
    else enter = { down: now, up: -Infinity };
  });
  listen("keyup", (event) => enter && event.key === "Enter" && (enter.up = event.timeStamp));
  listen("pointerdown", () => (enter = null));
}

/** @param {MouseEvent} first @param {MouseEvent} second */
const isSecondPress = (first, second) =>
  second.timeStamp - first.timeStamp < SECOND_CLICK_MS &&
  Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY) < SECOND_CLICK_PIXELS;

function ignoreSecondClick() {
  /** @type {MouseEvent | null} */
  let turned = null;
  let ignoring = false;
  for (const type of /** @type {const} */ (["pointerdown", "mousedown", "click"])) {
    const listener = (/** @type {MouseEvent} */ event) => {
      if (type === "pointerdown") ignoring = !!turned && isSecondPress(turned, event);
      if (type === "click" && !event.detail) return; // made by a key
      if (ignoring) swallow(event);
      else if (type === "click") turned = /** @type {Element} */ (event.target).closest(TURNING) ? event : null;
    };
    addEventListener(type, listener, { capture: true });
  }
  addEventListener("keydown", () => (turned = null), { capture: true });
}

/** Call it before anything else listens. @param {App} app */
export function ignoreBounces(app) {
  ignoreRepeatedEnter(app);
  ignoreSecondClick();
}
