// The links of the selected span, or the selected link, drawn over the text. All at once would hide the text.

/** @import { Editor, Relation, Span } from "../types.js" */
/** @import { Box } from "./geometry.js" */
import { Component, render } from "preact";
import { relationKey, spansJoinedBy } from "../text/annotations.js";
import { keyOf, piecesOf } from "../text/spans.js";
import { boxesIn, middleOf, onOneLine } from "./geometry.js";
import { classes, html, shortened } from "./html.js";
import { verbOf } from "./link-words.js";
import { nameFont, widthOf } from "./name-widths.js";

/** In pixels: how high an arc bows over its line, and the box of its name. */
const [RISE, NAME_HEIGHT, NAME_PADDING] = [15, 16, 12];

/** Of two spans that may each run over several lines, the two stretches that are nearest. @param {Box[]} ones @param {Box[]} others */
function nearest(ones, others) {
  const gap = (/** @type {Box[]} */ [one, other]) =>
    Math.abs(one.top - other.top) * 20 + Math.abs(middleOf(one) - middleOf(other));
  return ones.flatMap((one) => others.map((other) => [one, other])).sort((a, b) => gap(a) - gap(b))[0];
}

/** A bow over one line, or a bend from one line to another, with an arrow's head if it has a direction. @param {Box} head @param {Box} tail @param {boolean} directed */
function curve(head, tail, directed) {
  let [from, to] = [middleOf(head), middleOf(tail)];
  const level = onOneLine(head, tail);
  if (level && Math.abs(from - to) < 16) [from, to] = [from - 8, to + 8]; // one lies on the other
  const [leaves, arrives] = level ? [-1, -1] : head.top < tail.top ? [1, -1] : [-1, 1];
  const [start, end] = [leaves < 0 ? head.top - 2 : head.bottom + 2, arrives < 0 ? tail.top - 1 : tail.bottom + 2];
  const pull = level ? RISE + Math.min(8, Math.abs(from - to) / 50) : Math.min(60, 10 + Math.abs(start - end) / 2);
  // Between neighbouring lines it runs under the labels' names, and not through them.
  const [out, back] =
    level || Math.abs(start - end) > 60 ? [pull, pull] : leaves > 0 ? [pull + 10, 10] : [10, pull + 10];
  const line = `M${from} ${start}C${from} ${start + leaves * out} ${to} ${end + arrives * back} ${to} ${end}`;
  return { line, arrow: directed && `M${to} ${end}l-4 ${arrives * 7}h8z`, ends: [from, to] };
}

/** @typedef {{left: number, right: number, top: number}} Place */

/**
 * Beside the arrow and clear of its arc, else on its other side, else past the names that are in the way. Never higher
 * up, where it would cover words: a link whose name finds no room still has its colour and its sentence.
 * @param {Place[]} taken @param {number} width @param {number} x of the arrow @param {boolean} leftward the arc arrives from the right
 * @param {number} y the top of the words @param {number} room the width of the text @returns {Place | undefined}
 */
function placeName(taken, width, x, leftward, y, room) {
  const [sides, top] = [[x + 7, x - width - 7], y - NAME_HEIGHT - 1];
  const row = taken.filter((other) => Math.abs(other.top - top) < NAME_HEIGHT);
  const near = row
    .flatMap(({ left, right }) => [right + 2, left - width - 2])
    .filter((left) => Math.abs(left - x) < 2 * width)
    .sort((one, other) => Math.abs(one + width / 2 - x) - Math.abs(other + width / 2 - x));
  const left = [...(leftward ? sides.toReversed() : sides), ...near]
    .map((wanted) => Math.max(0, Math.min(wanted, room - width)))
    .find((tried) => row.every((other) => other.right <= tried || tried + width <= other.left));
  return left === undefined ? undefined : { left, right: left + width, top };
}

/**
 * @typedef {{editor: Editor, links: Relation[], isTentative: (link: Relation) => boolean, named: boolean, pointer?: number[]}} Props
 * @extends {Component<Props>}
 */
export class Arcs extends Component {
  // In the next frame, after the blocks have found their new lines.
  #resizes = new ResizeObserver(() => requestAnimationFrame(() => this.#draw()));

  get #passage() {
    return this.base?.parentElement;
  }

  componentDidMount() {
    if (this.#passage) this.#resizes.observe(this.#passage);
    this.componentDidUpdate();
  }

  componentDidUpdate() {
    queueMicrotask(() => this.#draw());
  }

  componentWillUnmount() {
    this.#resizes.disconnect();
  }

  #draw() {
    const passage = this.#passage;
    if (!passage) return;
    const { editor, links, isTentative, named, pointer } = this.props;
    const [origin, font] = [passage.getBoundingClientRect(), nameFont(passage)];
    const boxes = (/** @type {Span} */ span) => piecesOf(span).flatMap((piece) => boxesIn(editor.text, passage, piece));
    /** @type {Place[]} */
    const names = [];
    const arcs = links.flatMap((link) => {
      const [ends, label] = [spansJoinedBy(link), editor.labels.get(link.label)];
      const pair = ends.length > 0 && nearest(boxes(ends[0]), boxes(ends[1]));
      if (!pair) return [];
      const path = curve(pair[0], pair[1], label?.directed !== false);
      // The name stands over the far end, so that the names of one span's links keep apart.
      const far = keyOf(ends[1]) === editor.selection.key ? 0 : 1;
      const name = shortened(label?.short || verbOf(label), 26);
      const width = widthOf(name, font) + NAME_PADDING;
      const place = placeName(
        names,
        width,
        path.ends[far],
        path.ends[far] < path.ends[1 - far],
        pair[far].top,
        origin.width,
      );
      if (place) names.push(place);
      const selected = relationKey(link) === editor.selection.key;
      const look = `c-${label?.colour ?? "slate"} ${classes({ tentative: isTentative(link), selected })}`;
      return {
        ...path,
        name,
        look,
        key: relationKey(link),
        style: place && { left: `${place.left}px`, top: `${place.top}px` },
      };
    });
    const [start] = pointer ? boxesIn(editor.text, passage, [editor.selection.start, editor.selection.end]) : [];
    const band =
      pointer && start && `M${middleOf(start)} ${start.bottom}L${pointer[0] - origin.left} ${pointer[1] - origin.top}`;
    render(
      html`<svg>
          ${arcs.map(({ line, arrow, look }) => html`<g class="arc ${look}"><path d=${line} />${arrow && html`<path class="arrow" d=${arrow} />`}</g>`)}
          ${band && html`<path class="band" d=${band} />`}
        </svg>
        ${named && arcs.map(({ name, look, key, style }) => style && html`<span class="arc-name ${look}" data-link=${key} style=${style}>${name}</span>`)}`,
      /** @type {HTMLElement} */ (this.base),
    );
  }

  render() {
    return html`<div class="arcs" aria-hidden="true" />`;
  }
}
