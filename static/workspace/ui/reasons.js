// A suggestion stores its reason in English. This finds the message that it was made from, and fills in its translation.

/** @typedef {Record<string, string | string[]>} Catalog */

const REASON = "reason\x04"; // gettext puts a context before its messages like this
const SOURCE = "source\x04";

/** @param {string} message */
const patternOf = (message) =>
  new RegExp(`^${message.replace(/[.*+?^$()|[\]\\]/g, "\\$&").replace(/\{(\w+)\}/g, "(?<$1>.+?)")}$`, "s");

/** The reason in the catalog's language, or as it is if a lead wrote it. @param {string} reason @param {Catalog} catalog @returns {string} */
export function translatedReason(reason, catalog) {
  const parts = reason.split(/; (?=its id)/); // the linker adds why it chose the span's concept
  if (parts.length > 1) return parts.map((part) => translatedReason(part, catalog)).join("; ");
  const known = Object.keys(catalog).filter((key) => key.startsWith(REASON));
  for (const key of known.sort((one, other) => other.length - one.length)) {
    const found = patternOf(key.slice(REASON.length)).exec(reason);
    if (!found) continue;
    const values = { ...found.groups };
    values.source = String(catalog[SOURCE + values.source] ?? values.source);
    if (values.reason) values.reason = translatedReason(values.reason, catalog);
    return String(catalog[key]).replace(/\{(\w+)\}/g, (_match, name) => values[name]);
  }
  return reason;
}
