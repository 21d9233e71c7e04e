// Small helps for the server's pages, asked for by data attributes. Every page also works without them.

const FIRST_LOOK_MS = 100;
const SLOWEST_LOOK_MS = 1500;
const TYPING_PAUSE_MS = 200;

/**
 * data-live: an element with an id that shows running work. It is read from the server again until the attribute has
 * gone. With data-live="page", the whole page reloads as soon as that value has gone.
 * @param {number} wait
 */
async function keepLive(wait) {
  const live = [...document.querySelectorAll("[data-live]")];
  if (!live.length) return;
  await new Promise((resolve) => setTimeout(resolve, wait));
  const response = await fetch(location.href).catch(() => null);
  if (response?.redirected) return location.assign(response.url);
  if (response?.ok) {
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const old of live) {
      const next = fresh.getElementById(old.id);
      if (old.getAttribute("data-live") === "page" && next?.getAttribute("data-live") !== "page") {
        return location.replace(location.pathname + location.search);
      }
      for (const open of old.querySelectorAll("details[id][open]"))
        fresh.getElementById(open.id)?.setAttribute("open", "");
      if (next) old.replaceWith(next);
      else old.remove();
    }
  }
  keepLive(Math.min(wait * 1.3, SLOWEST_LOOK_MS));
}

// data-confirm: a question to ask before a form is sent. A form that has been sent shows that it is busy,
// unless it has a target: this page then stays, as it does for a download, and the form can be sent again.
document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (form.ariaBusy === "true" || (question && !confirm(question))) event.preventDefault();
  else if (form.method === "post" && !form.target && !event.defaultPrevented) form.ariaBusy = "true";
});
addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});

// data-copy: a button that copies the input with that id, and then reads as its data-copied.
document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.dataset.copy) return;
  const input = /** @type {HTMLInputElement} */ (document.getElementById(target.dataset.copy));
  input.select();
  // navigator.clipboard is missing on plain HTTP, as on a team's own network.
  if (document.execCommand("copy")) target.textContent = target.dataset.copied ?? "";
});

// data-check-all: a checkbox that sets all those with that name.
// data-submit: a control that sends its form when it changes, or a form of such controls.
document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
  if (target instanceof HTMLInputElement && target.dataset.checkAll) {
    for (const box of document.getElementsByName(target.dataset.checkAll)) {
      /** @type {HTMLInputElement} */ (box).checked = target.checked;
    }
  }
  showAllChecked();
  if (target.closest("[data-submit]")) target.form?.requestSubmit();
});

/** Has each data-check-all box show whether all of its boxes are ticked, or some. */
function showAllChecked() {
  for (const all of document.querySelectorAll("input[data-check-all]")) {
    const boxes = [...document.getElementsByName(all.getAttribute("data-check-all") ?? "")];
    const ticked = boxes.filter((box) => box.matches(":checked")).length;
    Object.assign(all, {
      checked: ticked > 0 && ticked === boxes.length,
      indeterminate: ticked > 0 && ticked < boxes.length,
    });
  }
}
addEventListener("pageshow", showAllChecked);

// data-when="NAME=VALUE": a fieldset that is shown, and sent, only while that control has that value.
// data-unless is the opposite. A fieldset with an error stays, so that no error is ever out of sight.
function fitToChoices() {
  for (const part of document.querySelectorAll("fieldset")) {
    const condition = part.dataset.when ?? part.dataset.unless;
    if (!condition || !part.form) continue;
    const [name, value] = condition.split("=");
    const applies = (new FormData(part.form).getAll(name).at(-1) === value) === "when" in part.dataset;
    part.disabled = !applies;
    part.hidden = !applies && !part.querySelector(".invalid");
  }
}
document.addEventListener("change", fitToChoices);
addEventListener("pageshow", fitToChoices); // by then, the browser has put back what was chosen before
fitToChoices();
for (const folded of document.querySelectorAll("details:has(.invalid)")) folded.setAttribute("open", "");

// data-key: a button, link or checkbox that this key clicks. A key that is held down clicks it once.
document.addEventListener("keydown", (event) => {
  const isTyping =
    event.target instanceof Element && event.target.matches("input:not([type=checkbox]), select, textarea");
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = document.querySelector(`[data-key="${CSS.escape(event.key?.toLowerCase())}"]`);
  if (!(control instanceof HTMLElement)) return;
  event.preventDefault();
  control.click();
});

// data-preview: a part of a form, with an id, that the server draws from the controls that it names. Nothing is saved.
let inputs = 0;
document.addEventListener("input", async ({ target }) => {
  const { form, name } = /** @type {HTMLInputElement} */ (target);
  const turn = ++inputs;
  const parts = [...(form?.querySelectorAll("[data-preview]") ?? [])];
  for (const part of parts) {
    if (part.getAttribute("data-preview")?.split(" ").includes(name)) part.ariaBusy = "true";
  }
  const outdated = parts.filter((part) => part.ariaBusy);
  if (!form || !outdated.length) return;
  await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
  if (turn !== inputs) return;
  const body = new FormData(form);
  body.set("only-redraw", "true");
  const page = await fetch(location.href, { method: "POST", body }).then(
    (response) => response.text(),
    () => "",
  );
  // An answer from before the latest input would undo that input.
  if (turn !== inputs) return;
  const fresh = new DOMParser().parseFromString(page, "text/html");
  for (const old of outdated) {
    const focused = old.contains(document.activeElement) && document.activeElement?.getAttribute("name");
    const next = fresh.getElementById(old.id) ?? old;
    if (old.hasAttribute("open")) next.setAttribute("open", "");
    old.replaceWith(next);
    if (focused) document.getElementsByName(focused)[0]?.focus();
  }
});

keepLive(FIRST_LOOK_MS);
