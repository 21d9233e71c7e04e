// Looking the selected words up: on an outside site, in a vocabulary, or in the person's own work.

/** The most characters that are looked up. */
export const MAX_PHRASE = 200;

/** A look-up link's address for these words. @param {{url: string}} lookup @param {string} quote */
export const lookupAddress = ({ url }, quote) =>
  url.replaceAll("{}", encodeURIComponent([...quote].slice(0, MAX_PHRASE).join("")));
