// Binary search.

/**
 * How many items at the front of a sorted list pass the test.
 * @template T
 * @param {readonly T[]} items
 * @param {(item: T, index: number) => boolean} passes
 */
export function countLeading(items, passes) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle], middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
