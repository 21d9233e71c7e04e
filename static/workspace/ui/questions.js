// The active document's questions to the lead, and new answers about any other.

/** @import { App } from "../app.js" */
/** @import { Question } from "../types.js" */
import { call } from "../saving/http.js";
import { _, html, shortened } from "./html.js";
import { complaint } from "./remote.js";

/** @param {App} app @param {Question} question @param {boolean} isNew */
function card(app, question, isNew) {
  const { session } = app;
  const { id, worksheet, url, place, quote, text, answer } = question;
  const markRead = () => {
    app.focusText();
    call(`${session.start.urls.questions}${id}/read/`, {}).then(
      () => session.refresh(),
      (error) => app.set({ notice: complaint(error) }),
    );
  };
  const follow = (/** @type {Event} */ event) => app.follow(event, worksheet, place);
  const leads = url && (place || worksheet !== session.activeId);
  return html`<div class="panel from-lead">
    <h3>${_("Your question on “{quote}”", { quote: shortened(quote, 30) })}</h3>
    <p class="quiet">${text}</p>
    <p>${answer || _("No answer yet.")}</p>
    <p class="chips">
      ${leads && html`<a class="button" href=${url} onClick=${follow}>${_("Show it in the text")}</a>`}
      ${isNew && html`<button onClick=${markRead}>${_("Got it")}</button>`}
    </p>
  </div>`;
}

/** Whether it stands above the help. While words are selected, only an answer about them does. @param {App} app @param {Question} question */
function comesFirst({ session: { worksheet } }, { worksheet: id, place }) {
  const { start = 0, end = 0 } = worksheet?.editor.selection ?? {};
  return start >= end || (id === worksheet?.id && (!place || (place[0] < end && start < place[1])));
}

/** Those above the help, or the rest. Not in a review, which is about other people's work. @param {{app: App, first: boolean}} props */
export const NewAnswers = ({ app, first }) =>
  app.session.start.urls.questions &&
  app.session.overview.answers.filter((one) => comesFirst(app, one) === first).map((one) => card(app, one, true));

/** Those of the active document, but for the ones with a new answer. @param {{app: App}} props */
export function Questions({ app }) {
  const { worksheet, overview } = app.session;
  const others = worksheet?.questions.filter(({ id }) => !overview.answers.some((one) => one.id === id));
  return others?.map((question) => card(app, question, false));
}
