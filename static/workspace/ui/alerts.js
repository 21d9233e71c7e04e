// The alerts that float over the page: trouble with saving, conflicts, notices, and the offer to repeat a change.

/** @import { App } from "../app.js" */
import { ConflictCard } from "./conflict-card.js";
import { FalloutNotice } from "./fallout.js";
import { _, html, keys, ngettext } from "./html.js";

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
    "no-access": _("This batch was deleted, or is no longer yours."),
  };
  return html`<div class="alerts">
    ${
      trouble &&
      html`<div class="alert" role="alert">
        <p>
          <strong>${advice[trouble]}</strong>${" "}
          ${trouble === "no-access" && work.outbox.safe ? _("What you have not saved stays in this browser, and will be saved if your lead gives the batch back.") : kept}
        </p>
        ${trouble === "no-access" && html`<a class="button" href=${work.start.urls.home}>${_("Back to your work")}</a>`}
        ${trouble === "signed-out" && html`<a class="button" href=${work.start.urls.signIn} target="_blank">${_("Sign in")}</a>`}
      </div>`
    }
    <${ConflictCard} app=${app} />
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
