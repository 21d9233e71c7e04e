// What stands on the desk when nothing is left to do.

/** @import { App } from "../app.js" */
import { Component } from "preact";
import { BatchScore } from "../purposes/training.js";
import { call } from "../saving/http.js";
import { _, classes, html, ngettext } from "./html.js";
import { complaint } from "./remote.js";

/** @extends {Component<{app: App}, {score?: number, thanked?: boolean, error?: string}>} */
export class Ending extends Component {
  /** @param {number} score */
  async #rate(score) {
    const { app } = this.props;
    this.setState({ score, thanked: false });
    try {
      await call(app.work.start.urls.satisfaction, { score });
      this.setState({ thanked: true, error: "" });
      app.work.refresh();
    } catch (error) {
      this.setState({ score: 0, error: complaint(/** @type {{}} */ (error)) });
    }
  }

  /** @param {{app: App}} props */
  render({ app }) {
    const { session } = app;
    const { urls } = session.start;
    const { nextRound, nextBatch, result } = session.overview;
    const onward = [
      { url: nextRound, words: _("Go to the new round") },
      { url: nextBatch, words: _("Next batch") },
      { url: urls.gold, words: _("Back to the gold") },
      { url: urls.back, words: _("Go back") },
    ].find(({ url }) => url);
    const skipped = session.ids.filter((id) => session.outline.get(id) === "skipped");
    const finished = session.outline.size - skipped.length;
    const scale = [_("Very dissatisfied"), _("Dissatisfied"), _("Neutral"), _("Satisfied"), _("Very satisfied")];
    return html`<div class="ending">
      <div class="seal" aria-hidden="true">✓</div>
      <h2>${session.outline.size ? _("That was the last one") : _("There is nothing for you in this batch")}</h2>
      <p class="quiet">
        ${urls.back ? ngettext("You reviewed {count} document.", "You reviewed {count} documents.", session.outline.size) : ngettext("You finished {count} document.", "You finished {count} documents.", finished)}${" "}
        ${
          skipped.length > 0 &&
          !urls.back &&
          html`<button class="link" onClick=${() => (session.open(skipped[0]), app.focusText())}>
            ${ngettext("Look again at the one that you skipped", "Look again at the {count} that you skipped", skipped.length)}
          </button>`
        }
      </p>
      ${result && html`<${BatchScore} result=${result} />`}
      ${
        (session.overview.askSatisfaction || "score" in this.state) &&
        finished > 0 &&
        html`<fieldset class="scale">
          <legend>${_("How satisfied were you with the suggestions in this batch?")}</legend>
          ${scale.map((words, index) => html`<label><input type="radio" name="score" checked=${this.state.score === index + 1} onChange=${() => this.#rate(index + 1)} />${words}</label>`)}
        </fieldset>`
      }
      <p role="status">${this.state.error || (this.state.thanked && _("Thank you."))}</p>
      <p class="ways">
        ${session.justLeft !== null && html`<button onClick=${() => (app.undo("pointer"), app.focusText())}>${_("Reopen the last document")}</button>`}
        ${session.outline.size > 0 && html`<button onClick=${() => (session.move(-1), app.focusText())}>${_("Look back through the batch")}</button>`}
        <a class="button ${classes({ primary: !onward })}" href=${urls.home}>${_("Back to your work")}</a>
        ${onward && html`<a class="button primary" href=${onward.url}>${onward.words}</a>`}
      </p>
    </div>`;
  }
}
