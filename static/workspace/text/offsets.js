// Every offset in the workspace counts code points. Strings and the DOM count UTF-16 units; only this module knows both.

import { countLeading } from "./sorted.js";

/** @typedef {[start: number, end: number]} Piece */

export class Passage {
  /** @param {string} string */
  constructor(string) {
    this.string = string;
    /** The unit at which each two-unit character starts. */
    this.pairs = Array.from(string.matchAll(/[\u{10000}-\u{10ffff}]/gu), (match) => match.index);
    this.length = string.length - this.pairs.length;
  }

  /** @param {number} offset */
  toUnit(offset) {
    return offset + countLeading(this.pairs, (unit, index) => unit - index < offset);
  }

  /** @param {number} unit */
  toOffset(unit) {
    return unit - countLeading(this.pairs, (start) => start < unit);
  }

  /** @param {number} start @param {number} end */
  slice(start, end) {
    return this.string.slice(this.toUnit(Math.max(start, 0)), this.toUnit(end));
  }

  /** @param {RegExp} pattern with the flags g and u @returns {Piece[]} */
  find(pattern) {
    return Array.from(this.string.matchAll(pattern), (match) => [
      this.toOffset(match.index),
      this.toOffset(match.index + match[0].length),
    ]);
  }

  /** Where these very characters stand. A pattern would not do: it cannot be as long as a span. @param {string} sought @param {Piece} [within] */
  occurrences(sought, [start, end] = [0, this.length]) {
    const [first, part] = [this.toUnit(start), this.slice(start, end)];
    /** @type {Piece[]} */
    const found = [];
    for (let at = sought ? part.indexOf(sought) : -1; at >= 0; at = part.indexOf(sought, at + sought.length))
      found.push([this.toOffset(first + at), this.toOffset(first + at + sought.length)]);
    return found;
  }

  /** What a reader sees as one character, such as a letter with its accents. @param {number} offset @returns {Piece | undefined} */
  characterAt(offset) {
    const found = new Intl.Segmenter().segment(this.string).containing(this.toUnit(offset));
    return found && [this.toOffset(found.index), this.toOffset(found.index + found.segment.length)];
  }
}
