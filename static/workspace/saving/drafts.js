// What a person has typed in a dialog and not sent. It waits in the browser until they open that dialog again.

import { browserStorage, store } from "./storage.js";

/** For a browser whose storage is full or forbidden. @type {Map<string, string>} */
const typed = new Map();

/** Reads and writes what is typed in one dialog on one worksheet. @param {string} owner @param {number} worksheet @param {string} dialog */
export function draftOf(owner, worksheet, dialog) {
  const key = `forelabel.draft.${owner}.${worksheet}.${dialog}`;
  return {
    read: () => typed.get(key) ?? browserStorage()?.getItem(key) ?? "",
    /** @param {string} text */
    write(text) {
      typed.set(key, text);
      if (text) store(browserStorage(), key, text);
      else browserStorage()?.removeItem(key);
    },
  };
}
