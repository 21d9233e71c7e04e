/**
 * Modules that import each other in a circle, with the first one again at the end, or undefined if there are none.
 * @param {Map<string, string[]>} imports what each module imports
 */
export function circleIn(imports) {
  const clear = new Set();
  function search(module, path) {
    if (path.includes(module)) return [...path.slice(path.indexOf(module)), module];
    if (clear.has(module)) return undefined;
    const circle = searchAll(imports.get(module) ?? [], [...path, module]);
    clear.add(module);
    return circle;
  }
  const searchAll = (modules, path) => modules.map((module) => search(module, path)).find(Boolean);
  return searchAll([...imports.keys()], []);
}
