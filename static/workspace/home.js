// On the home page: sends what closed tabs left unsaved, and says so while it cannot.

import { sendLeftovers, unsaved } from "./saving/leftovers.js";

const [leftovers, stranded] = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("#leftovers, #stranded")]);
const owner = leftovers.dataset.owner ?? "";

const { applied, gone } = await sendLeftovers(owner);
if (applied) location.reload(); // for the progress figures
const { waiting, isStranded, acknowledge } = unsaved(owner, gone);

leftovers.hidden = !waiting.length;
if (waiting[0]?.page) Object.assign(leftovers.children[0], { href: waiting[0].page, hidden: false });

stranded.hidden = !isStranded;
stranded.children[0].addEventListener("click", () => {
  acknowledge();
  stranded.hidden = true;
});
