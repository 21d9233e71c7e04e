// The bar at the top, with progress and the state of saving.

/** @import { App } from "../app.js" */
/** @import { Session } from "../session.js" */
import { csrfToken } from "../saving/http.js";
import { isToDo } from "../saving/states.js";
import { addressAt, placeInView } from "./address.js";
import { _, html, keys, ngettext } from "./html.js";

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
  const { urls, project, batch, round, title } = work.start;
  const news = work.overview.guidelines;
  const [language, languageName] = document.documentElement.lang === "es" ? ["en", "English"] : ["es", "Español"];
  const place = [
    project,
    title ?? _("Batch {number}", { number: batch }),
    ...(round > 1 ? [_("Round {round}", { round })] : []),
  ];
  const states = [...work.outline.values()];
  const remaining = states.filter(isToDo).length;
  const [done, total] = [states.length - remaining, states.length];
  const keepPlace = (/** @type {{target: HTMLFormElement}} */ { target }) => {
    const { worksheet } = work;
    target.next.value = addressAt(
      worksheet?.id,
      worksheet && app.session === work ? placeInView(worksheet) : undefined,
    );
  };
  return html`<header class="bar">
    <a class="brand" href=${urls.home} title=${_("Back to your work")}>Forelabel</a>
    <h1>${place.join(" / ")}</h1>
    <div class="pace" hidden=${!!title && total < 2}>
      <progress max=${total || 1} value=${done} aria-label=${_("Progress")} />
      <span class="count">${_("{done} of {total}", { done, total })}</span>
      <span class="quiet left">${timeLeft(work, remaining)}</span>
    </div>
    <nav aria-label=${_("Help")}>
      <${SaveState} session=${work} />
      ${urls.back ? html`<a class="button" href=${urls.back}>${_("Go back")}</a>` : html`<button aria-label=${_("Search my work")} data-short=${_("Search")} onClick=${() => app.set({ dialog: "search" })}><span class="wide-only">${_("Search my work")}</span></button>`}
      <button onClick=${() => app.set({ dialog: "guidelines" })}>
        ${_("Guidelines")}${news && html` <span class="news">${news === "changed" ? _("changed") : _("new")}</span>`}
      </button>
      <button onClick=${() => app.set({ dialog: "keys" })}>${_("Keys")} ${keys("?")}</button>
      <form method="post" action=${urls.language} onSubmit=${keepPlace}>
        <input type="hidden" name="csrfmiddlewaretoken" value=${csrfToken()} />
        <input type="hidden" name="next" />
        <button name="language" value=${language} lang=${language}>${languageName}</button>
      </form>
    </nav>
  </header>`;
}
