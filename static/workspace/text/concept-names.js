// The names that the vocabularies give to concept ids, as far as the server has told them. They hold for every document.

/** The id that says that no concept fits. */
export const NO_CONCEPT = "NIL";

/** @type {Map<string, string>} */
const names = new Map();

/** @param {Record<string, string> | undefined} told by single id */
export function learnNames(told) {
  for (const [id, name] of Object.entries(told ?? {})) if (name) names.set(id, name);
}

/** The vocabulary's name for one id, or "". @param {string} id */
export const nameOfId = (id) => names.get(id) ?? "";

/** Several ids read "one + other", and an id without a name stands for itself. @param {string} concept */
export const nameOfConcept = (concept) =>
  concept
    .split("|")
    .map((id) => nameOfId(id) || id)
    .join(" + ");
