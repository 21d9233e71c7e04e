// What sets the worksheets of one purpose apart from plain labelling. A purpose is one module here, and one line below.

/** @import { Purpose, Worksheet } from "../types.js" */
import { adjudication } from "./adjudication.js";
import { consensus } from "./consensus.js";
import { gold, review, sentBack } from "./correcting.js";
import { training } from "./training.js";

/** @type {Record<string, Purpose>} */
const PURPOSES = { adjudication, consensus, training, gold, review };

/** The hooks of its purpose. Plain labelling has none. @param {Pick<Worksheet, "purpose" | "extra">} worksheet @returns {Purpose} */
export const purposeOf = (worksheet) => PURPOSES[worksheet.purpose] ?? (worksheet.extra?.sentBack ? sentBack : {});

/** What its purpose calls things, where that is not as in labelling. @param {Worksheet} worksheet */
export const wordsFor = (worksheet) => purposeOf(worksheet).words?.(worksheet) ?? {};

/** Whether suggestions are held back to measure them. @param {Pick<Worksheet, "purpose" | "condition" | "round" | "unsuggested">} worksheet */
export const isControl = ({ purpose, condition, round, unsuggested }) =>
  purpose === "label" && condition === "scratch" && round === 1 && !unsuggested;
