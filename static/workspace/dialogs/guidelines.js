// The lead's guidelines and the labels' meanings, with what has changed since the person last read them.

/** @import { App } from "../app.js" */
/** @import { Label } from "../types.js" */
import { Component } from "preact";
import { call } from "../saving/http.js";
import { _, html } from "../ui/html.js";
import { byKind, fullName, groupRule } from "../ui/label-words.js";
import { ruleOf } from "../ui/link-words.js";
import { Remote } from "../ui/remote.js";
import { Dialog } from "./dialog.js";

/**
 * The server has cleaned the HTML.
 * @param {App} app @param {{html: string, version: number, changes: {added: boolean, html: string}[]}} guidelines
 */
function contents(app, { html: text, version, changes }) {
  return html`${
      changes.length > 0 &&
      html`<div class="changes">
        <h3>${_("Changed since you last read them")}</h3>
        ${changes.map(
          (change) =>
            html`<div class=${change.added ? "added" : "removed"}>
              <b>${change.added ? _("New") : _("Removed")}</b>
              <div dangerouslySetInnerHTML=${{ __html: change.html }} />
            </div>`,
        )}
      </div>`
    }
    <${Read} app=${app} version=${version} />
    ${text ? html`<div class="prose" dangerouslySetInnerHTML=${{ __html: text }} />` : html`<p class="quiet">${_("Your lead has not written guidelines yet.")}</p>`}
    ${byKind(app.work.overview.labels).map(
      ({ title, labels }) =>
        html`<h3>${title}</h3>
          <dl class="meanings">${labels.map((label) => meaning(app, label))}</dl>`,
    )}`;
}

/** @param {App} app @param {Label} label */
function meaning(app, label) {
  const { kind, colour, definition, group, examples = [] } = label;
  const rule =
    kind === "relation" ? ruleOf(app.work.labels, label) : group?.name && `${group.name}: ${groupRule(label)}.`;
  return html`<dt class="label-name c-${colour}">${fullName(label)}</dt>
    <dd>
      ${definition} ${rule && html`<span class="quiet">${rule}</span> `}
      <span class="examples">${examples.map((example) => html`<span>${example}</span> `)}</span>
    </dd>`;
}

/** Tells the server which version was on the screen. @extends {Component<{app: App, version: number}>} */
class Read extends Component {
  componentDidMount() {
    const { app, version } = this.props;
    call(app.work.start.urls.guidelines, { version }).then(
      () => app.work.refresh(),
      () => {}, // they will be shown as changed once more
    );
  }

  render() {
    return null;
  }
}

/** @param {{app: App}} props */
export const Guidelines = ({ app }) =>
  html`<${Dialog} app=${app} title=${_("Guidelines")} wide>
    <${Remote} url=${app.work.start.urls.guidelines}>${(/** @type {any} */ guidelines) => contents(app, guidelines)}<//>
  <//>`;
