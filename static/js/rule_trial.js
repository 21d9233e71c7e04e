// Shows a rule's matches while it is written, by sending its form as the "Show matches" button would.

const PAUSE_MS = 250;
const form = /** @type {HTMLFormElement} */ (document.getElementById("rule"));
const trial = /** @type {HTMLElement} */ (document.getElementById("trial"));
const untried = [...trial.childNodes];
const heading = /** @type {HTMLElement} */ (trial.querySelector("h2"));
const pattern = /** @type {HTMLTextAreaElement} */ (form.querySelector("[name=pattern]"));
/** @type {[Record<string, string>, string[]]} */
const [relationPatterns, categoryIds] = /** @type {any} */ (
  ["relation-patterns", "category-ids"].map((id) => JSON.parse(document.getElementById(id)?.textContent ?? ""))
);
let offered = "";
let timer = 0;
let asking = false;
let changed = false;

function askSoon() {
  changed = true;
  clearTimeout(timer);
  timer = setTimeout(ask, PAUSE_MS);
}

// One request at a time, so that a slow pattern cannot pile them up.
async function ask() {
  if (asking) return;
  changed = false;
  const body = new FormData(form);
  if (!String(body.get("pattern")).trim()) return trial.replaceChildren(...untried);
  body.set("form", "try");
  asking = true;
  trial.ariaBusy = "true";
  const response = await fetch(location.href, { method: "POST", body }).catch(() => null);
  const html = response?.ok ? await response.text().catch(() => "") : "";
  const answer = new DOMParser().parseFromString(html, "text/html").getElementById("trial");
  asking = false;
  trial.ariaBusy = null;
  if (answer) trial.replaceChildren(...answer.childNodes);
  else trial.replaceChildren(heading, "The server could not be reached. Type on, or press “Show matches”.");
  if (changed || answer?.hasAttribute("data-waiting")) askSoon();
}

/** Shows the fields and the help that fit the label's kind. A field that has something in it stays. */
function fitToLabel() {
  const label = String(new FormData(form).get("label"));
  const kind = label in relationPatterns ? "relation" : categoryIds.includes(label) ? "category" : "span";
  for (const part of /** @type {NodeListOf<HTMLElement>} */ (form.querySelectorAll("[data-for]"))) {
    part.hidden =
      !part.dataset.for?.includes(kind) &&
      !part.querySelector("textarea")?.value.trim() &&
      !part.querySelector("[value=tokens]:checked");
  }
  // A relation starts from the plainest pattern for it, unless someone has written their own.
  if (!pattern.value.trim() || pattern.value === offered) pattern.value = offered = relationPatterns[label] ?? "";
}

form.querySelector("[name=label]")?.addEventListener("input", fitToLabel);
form.addEventListener("input", askSoon);
fitToLabel();
ask();
