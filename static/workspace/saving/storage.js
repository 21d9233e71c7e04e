// The browser's storage, which may be forbidden or full.

/** @typedef {Pick<Storage, "length" | "key" | "getItem" | "setItem" | "removeItem">} Shelf as much of it as tests must stand in for */

/** The browser's storage, or null where its settings forbid it. */
export function browserStorage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

/** @param {Shelf | null} storage @param {string} prefix */
export const keysUnder = (storage, prefix) =>
  Array.from({ length: storage?.length ?? 0 }, (_, index) => storage?.key(index) ?? "").filter((key) =>
    key.startsWith(prefix),
  );

/** Writes the value, and says whether the storage took it. @param {Shelf | null} storage @param {string} key @param {string} value */
export function store(storage, key, value) {
  try {
    storage?.setItem(key, value);
    return !!storage;
  } catch {
    return false;
  }
}
