// The bar at the top, with progress and the state of saving, and the alerts that float over the page.

/** @import { App } from "../app.js" */
/** @import { Session } from "../session.js" */
/** @import { Conflict, Worksheet } from "../types.js" */
import { commands } from "../editor/reducer.js";
import { purposeOf } from "../purposes/index.js";
import { csrfToken } from "../saving/http.js";
import { isToDo } from "../session.js";
import { KINDS } from "../text/annotations.js";
import { isOfSpan, kindOf } from "../text/edits.js";
import { FalloutNotice } from "./fallout.js";
import { _, html, keys, ngettext, shortened } from "./html.js";

/** From the pace of this visit, once three documents show it. @param {Session} session @param {number} remaining */
function timeLeft({ spent, outline }, remaining) {
  const times = [...spent].flatMap(([id, time]) => (outline.get(id) === "finished" ? [time] : [])).slice(-50);
  if (times.length < 3 || !remaining) return "";
  const minutes = Math.ceil((times.reduce((sum, time) => sum + time) / times.length / 60_000) * remaining);
  return minutes < 120
    ? _("about {minutes} min left", { minutes })
    : _("about {hours} h left", { hours: Math.round(minutes / 60) });
}

/** @param {{session: Session}} props */
function SaveState({ session: { outbox, sender } }) {
  const count = outbox.changes.filter((change) => change.kind !== "time").length;
  const state = sender.trouble ?? (outbox.changes.length ? "saving" : "saved");
  const words = {
    saved: _("Saved"),
    saving: _("Saving…"),
    offline: _("Offline"),
    "signed-out": _("Signed out"),
    "no-access": _("No access"),
    server: _("Server problem"),
  }[state];
  const waiting =
    sender.trouble && count ? ` · ${ngettext("{count} change waiting", "{count} changes waiting", count)}` : "";
  return html`<span
    class="save-state ${state}"
    data-syncing=${sender.busy || undefined}
    role=${sender.trouble ? "status" : undefined}
    >${words}${waiting}</span
  >`;
}

/** @param {{app: App}} props */
export function Header({ app }) {
  const { work } = app;
  const { urls, project, batch, round } = work.start;
  const news = work.overview.guidelines;
  const [language, languageName] = document.documentElement.lang === "es" ? ["en", "English"] : ["es", "Español"];
  const place = [
    project,
    _("Batch {number}", { number: batch }),
    ...(round > 1 ? [_("Round {round}", { round })] : []),
  ];
  const states = [...work.outline.values()];
  const remaining = states.filter(isToDo).length;
  const [done, total] = [states.length - remaining, states.length];
  return html`<header class="bar">
    <a class="brand" href=${urls.home} title=${_("Back to your work")}>Forelabel</a>
    <h1>${place.join(" / ")}</h1>
    <div class="pace">
      <progress max=${total || 1} value=${done} aria-label=${_("Progress")} />
      <span class="count">${_("{done} of {total}", { done, total })}</span>
      <span class="quiet left">${timeLeft(work, remaining)}</span>
    </div>
    <nav aria-label=${_("Help")}>
      <${SaveState} session=${work} />
      <button onClick=${() => app.set({ dialog: "search" })}>${_("My work")}</button>
      <button onClick=${() => app.set({ dialog: "guidelines" })}>
        ${_("Guidelines")}${news && html` <span class="news">${news === "changed" ? _("changed") : _("new")}</span>`}
      </button>
      <button onClick=${() => app.set({ dialog: "keys" })}>${_("Keys")} ${keys("?")}</button>
      <form method="post" action=${urls.language}>
        <input type="hidden" name="csrfmiddlewaretoken" value=${csrfToken()} />
        <input type="hidden" name="next" value=${location.pathname} />
        <button name="language" value=${language} lang=${language}>${languageName}</button>
      </form>
    </nav>
  </header>`;
}

/** @param {Conflict} conflict @param {Worksheet | undefined} worksheet @param {number} number the document's */
function whatHappened({ edit, reason, imported }, worksheet, number) {
  if (edit && worksheet) {
    const { text, labels } = worksheet.editor;
    const quote = shortened(KINDS[kindOf(edit)].inWords(edit.after ?? edit.before, text, labels));
    return _(
      "Document {number} was changed in another tab or by your lead, so your change to “{quote}” was not made.",
      { number, quote },
    );
  }
  if (reason) return _("A change could not be saved: {reason}", { reason });
  if (imported && number)
    return _(
      "An import changed document {number} while you were working on it. Your changes were made on top of that, so please check it.",
      { number },
    );
  return (
    (worksheet && purposeOf(worksheet).withdrawn?.()) ||
    _("Your lead has taken that document back. What you did on it is kept.")
  );
}

/** @param {{app: App, conflict: Conflict}} props */
function ConflictAlert({ app, conflict }) {
  const session = app.work;
  const { worksheet: id, edit, reason, imported } = conflict;
  const [worksheet, state, number] = [session.worksheets.get(id), session.outline.get(id), session.ids.indexOf(id) + 1];
  if (edit && !worksheet && number) return null; // its document is on its way
  // A refused finish leaves its document to do, and the page has gone on to the next.
  const leftBehind = state && session.activeId !== id && (imported || (reason && isToDo(state)));
  const settle = (/** @type {boolean} */ insist) => (session.settle(conflict, insist), app.focusText());
  // A link cannot be made once one of its spans has gone.
  const possible = edit && worksheet && (isOfSpan(edit) || commands.insist(worksheet.editor, edit).edits);
  const goBack = () => (session.open(id), settle(false));
  return html`<div class="alert" role="alert">
    <p>${whatHappened(conflict, worksheet, number)}</p>
    ${possible && html`<button onClick=${() => settle(true)}>${_("Make it anyway")}</button>`}
    ${leftBehind && html`<button onClick=${goBack}>${_("Go to the document")}</button>`}
    <button onClick=${() => settle(false)}>${edit ? _("Leave it") : _("Close")}</button>
  </div>`;
}

/** What needs the person's attention. It floats, so that the text never moves under the pointer. @param {{app: App, mentions: number}} props */
export function Alerts({ app, mentions }) {
  const { work, view } = app;
  const { trouble } = work.sender;
  const kept = work.outbox.safe
    ? _("Your changes are kept in this browser and will be sent as soon as possible.")
    : _("This browser cannot store your changes. Keep this tab open until they are saved.");
  const advice = {
    offline: _("There is no connection. You can go on working."),
    server: _("The server cannot save just now. You can go on working."),
    "signed-out": _("You are signed out, or signed in as someone else."),
    "no-access": _("You no longer have access to this batch. Ask your lead."),
  };
  return html`<div class="alerts">
    ${
      trouble &&
      html`<div class="alert" role="alert">
        <p><strong>${advice[trouble]}</strong> ${kept}</p>
        ${trouble === "signed-out" && html`<a class="button" href=${work.start.urls.signIn} target="_blank">${_("Sign in")}</a>`}
      </div>`
    }
    ${work.conflicts.all.map((conflict) => html`<${ConflictAlert} app=${app} conflict=${conflict} />`)}
    <${FalloutNotice} app=${app} />
    ${view.notice && html`<div class="alert plain" role="status"><p>${view.notice}</p></div>`}
    ${
      mentions > 0 &&
      html`<button class="repeat" onClick=${() => (app.session.run("repeat"), app.focusText())}>
        ${keys(".")}${" "}
        ${ngettext("Same change at {count} more mention", "Same change at {count} more mentions", mentions)}
      </button>`
    }
  </div>`;
}
