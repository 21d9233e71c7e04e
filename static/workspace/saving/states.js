// The states of a worksheet.

/** @import { Change, State } from "../types.js" */

/** Whether a worksheet in this state still needs work. @param {State} state */
export const isToDo = (state) => state === "waiting" || state === "open";

/** The state in which a change of each kind leaves its worksheet. @type {Partial<Record<Change["kind"], State>>} */
export const STATE_AFTER = { submit: "finished", skip: "skipped", unfinish: "open" };
