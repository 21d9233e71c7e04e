// How much room the names on the text need, known before they are drawn. The font is that of `.tag` in styles/text.css.

/** @type {Map<string, number>} */
const widths = new Map();

/** @type {CanvasRenderingContext2D | undefined} */
let ruler;

/** The font of the labels' names on the text. @param {HTMLElement} element */
export const nameFont = (element) => `600 11px ${getComputedStyle(element).fontFamily}`;

/** How many pixels a label's name takes. @param {string} name @param {string} font */
export function widthOf(name, font) {
  if (!widths.has(name)) {
    ruler ??= /** @type {CanvasRenderingContext2D} */ (
      document.createElement("canvas").getContext("2d", { willReadFrequently: true })
    );
    ruler.font = font;
    widths.set(name, Math.ceil(ruler.measureText(name).width));
  }
  return widths.get(name) ?? 0;
}
