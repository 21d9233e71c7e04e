// On the home page: sends what closed tabs left unsaved, and says so while it cannot.

import { sendLeftovers } from "./saving/leftovers.js";
import { browserStorage, storedEntries } from "./saving/outbox.js";

const notice = /** @type {HTMLElement} */ (document.getElementById("leftovers"));
const owner = notice.dataset.owner ?? "";

if (await sendLeftovers(owner)) location.reload(); // for the progress figures
notice.hidden = !storedEntries(browserStorage(), owner).some(({ change }) => change.kind !== "time");
