// Arranges the bars and label names under one line of text so that none covers another.

/** In pixels, between two names: well over a space, or they would read as one. */
const GAP = 12;

/**
 * @typedef {object} Item a stretch of one span on this line
 * @property {number} left
 * @property {number} right
 * @property {number} nameWidth 0 where the name stands on another line
 * @property {number} size the whole span's length, which tells inner from outer
 */

/**
 * For each item: the lane of its bar, and the lane and left edge of its name. Inner spans lie nearest the text.
 * Names are placed from the right, so one that has to drop a lane hangs from a stem that crosses no other name.
 * @param {Item[]} items @param {number} width of the line
 */
export function arrange(items, width) {
  const places = items.map(() => ({ bar: 0, name: 0, nameLeft: 0 }));
  const touch = (/** @type {Item} */ one, /** @type {Item} */ other) =>
    one.left < other.right - 1 && other.left < one.right - 1;
  const indexes = [...items.keys()].sort((one, other) => items[one].size - items[other].size);
  const depths = items.map(() => 0);
  indexes.forEach((index, rank) => {
    const beneath = indexes.slice(0, rank).filter((other) => touch(items[index], items[other]));
    depths[index] = Math.max(-1, ...beneath.map((other) => depths[other])) + 1;
  });
  indexes.sort((one, other) => depths[one] - depths[other] || items[other].left - items[one].left);

  /** @type {{lane: number, left: number, right: number}[]} */
  const names = [];
  indexes.forEach((index, rank) => {
    const item = items[index];
    const inner = indexes.slice(0, rank).filter((other) => touch(item, items[other]));
    const bar = Math.max(-1, ...inner.map((other) => places[other].name)) + 1;
    const left = Math.max(0, Math.min(item.left, width - item.nameWidth));
    const right = left + item.nameWidth;
    let lane = bar;
    if (item.nameWidth) {
      while (names.some((name) => name.lane === lane && name.left < right + GAP && left < name.right + GAP)) lane += 1;
      names.push({ lane, left, right });
    }
    places[index] = { bar, name: lane, nameLeft: left };
  });
  return places;
}
