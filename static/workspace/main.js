// Starts the workspace, and ties it to the browser's events.

/** @import { Start } from "./types.js" */
import { render } from "preact";
import { App } from "./app.js";
import { selectedQuote } from "./editor/selection.js";
import { purposeOf } from "./purposes/index.js";
import { Clock } from "./saving/clock.js";
import { call, callInTurn } from "./saving/http.js";
import { sendLeftovers } from "./saving/leftovers.js";
import { Outbox } from "./saving/outbox.js";
import { browserStorage } from "./saving/storage.js";
import { Session } from "./session.js";
import { addressAt } from "./ui/address.js";
import { ignoreBounces } from "./ui/bounces.js";
import { html } from "./ui/html.js";
import { listenToKeys } from "./ui/keyboard.js";
import { Page } from "./ui/page.js";
import { tourIsNew } from "./ui/tour.js";

const REFRESH_MS = 60_000;

/** @type {Start} */
const start = JSON.parse(document.getElementById("start")?.textContent ?? "");
const root = /** @type {HTMLElement} */ (document.getElementById("workspace"));
const clock = new Clock(() => performance.now());
const outbox = new Outbox(browserStorage(), start.owner, start.urls.sync, location.pathname);
const session = new Session(start, {
  outbox,
  clock,
  purposeOf,
  post: (request) => callInTurn(start.urls.sync, request),
});
const view = { following: true, tourOffered: !start.title && tourIsNew(start.owner) };
const app = new App(session, view, () => render(html`<${Page} app=${app} />`, root));

/** The time in the tour belongs to no document. */
const recordTime = () => (app.session === session ? session.recordTime() : clock.take());

function leave() {
  // An attribute that is still being typed is saved by leaving its field.
  if (document.hidden && document.activeElement?.closest(".attribute")) app.focusText();
  clock.leave();
  recordTime();
  session.sender.send();
}

function comeBack() {
  clock.touch();
  session.refresh();
}

ignoreBounces(app);
for (const type of ["keydown", "pointerdown", "wheel"])
  addEventListener(type, () => clock.touch(), { capture: true, passive: true });
addEventListener("pointermove", () => document.hasFocus() && clock.touch(), { passive: true });
addEventListener("blur", leave);
addEventListener("focus", comeBack);
addEventListener(
  "online",
  () => (session.sender.send(), app.concepts.candidates.trouble && app.concepts.candidates.retry()),
);
document.addEventListener("visibilitychange", () => (document.hidden ? leave() : comeBack()));
addEventListener("pagehide", () => {
  recordTime();
  // Out of turn, since this tab will not live to wait. The outbox keeps the changes in case this fails.
  if (outbox.changes.length) call(start.urls.sync, { ...session.sync.nextRequest(), want: [] }).catch(() => {});
});
addEventListener("beforeunload", (event) => outbox.safe || event.preventDefault());
addEventListener(
  "pointerdown",
  (event) => {
    const target = /** @type {Element} */ (event.target);
    if (app.view.menu && !target.closest(".label-menu")) app.set({ menu: false });
    if (target.closest(".passage") && document.activeElement?.closest(".details")) app.focusText();
  },
  { capture: true },
);
addEventListener("copy", (event) => {
  const quote =
    document.activeElement?.matches(".desk") && getSelection()?.isCollapsed && selectedQuote(app.session.worksheet);
  if (!quote) return;
  event.clipboardData?.setData("text/plain", quote);
  event.preventDefault();
});
listenToKeys(app);
// For the lead's answers and changes.
setInterval(() => document.hidden || session.refresh(), REFRESH_MS);

root.replaceChildren();
app.set({});
app.focusText();
if (document.hidden) clock.leave();
// A reload returns to the first unfinished document, not for ever to the one that a link named.
if (start.chosen) history.replaceState(null, "", addressAt());
const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
// The page before a reload can still save after the server has drawn up this one.
if (arrival?.type === "reload") session.sync.outdateAll();
session.sender.send();
sendLeftovers(start.owner, start.urls.sync);
