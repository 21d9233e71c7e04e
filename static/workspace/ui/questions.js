// The active document's questions to the lead, and new answers about any other.

/** @import { App } from "../app.js" */
/** @import { Question, Worksheet } from "../types.js" */
import { call } from "../saving/http.js";
import { _, html, shortened } from "./html.js";
import { complaint } from "./remote.js";

/** @param {{app: App, worksheet: Worksheet}} props */
export function Questions({ app, worksheet }) {
  const { session } = app;
  const unread = session.overview.answers;
  const markRead = (/** @type {Question} */ { id }) => {
    app.focusText();
    call(`${session.start.urls.questions}${id}/read/`, {}).then(
      () => session.refresh(),
      (error) => app.set({ notice: complaint(error) }),
    );
  };
  return [...worksheet.questions, ...unread.filter((question) => question.worksheet !== worksheet.id)].map(
    (question) =>
      html`<div class="panel from-lead">
        <h3>${_("Your question on “{quote}”", { quote: shortened(question.quote, 30) })}</h3>
        <p class="quiet">${question.text}</p>
        <p>${question.answer || _("No answer yet.")}</p>
        ${
          unread.some(({ id }) => id === question.id) &&
          html`<p class="chips">
            ${
              question.worksheet !== worksheet.id &&
              html`<a
                class="button"
                href=${question.url}
                onClick=${(/** @type {Event} */ event) => app.follow(event, question.worksheet)}
                >${_("Go to the document")}</a
              >`
            }
            <button onClick=${() => markRead(question)}>${_("Got it")}</button>
          </p>`
        }
      </div>`,
  );
}
