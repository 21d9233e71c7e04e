// Concept ids as an adjudicator or a trainee reads them.

/** @import { Worksheet } from "../types.js" */

/** @param {string} concept @param {Worksheet} worksheet */
export const nameOfConcept = (concept, { extra }) =>
  concept
    .split("|")
    .map((id) => extra.names?.[id] ?? id)
    .join(" + ");
