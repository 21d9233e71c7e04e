// A paragraph of text, with its marks measured and drawn once it is near the screen.

/** @import { Passage, Piece } from "../text/offsets.js" */
/** @import { Box } from "./geometry.js" */
import { Component, render } from "preact";
import { countLeading } from "../text/sorted.js";
import { wordsOf } from "../text/words.js";
import { boxesOf } from "./geometry.js";
import { _, classes, html } from "./html.js";
import { arrange } from "./lanes.js";
import { nameFont, widthOf } from "./name-widths.js";
import { holdPlace } from "./scrolling.js";

/** What parts a label's name from its concept and values. */
export const BETWEEN_PARTS = " · ";
/** In pixels: the height of one row of bars and names under a line. */
const LANE = 19;
/** In pixels: how far from the screen a block is drawn already. */
const NEAR = 600;
const RIGHT_TO_LEFT = /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}]/u;

/**
 * @typedef {object} Mark one piece of a span, or a highlight if it has no name
 * @property {Piece} piece
 * @property {string} look its classes
 * @property {string} [key] of the span
 * @property {string} [name]
 * @property {Record<string, string>} [reasons] for each part of the name that is only a suggestion, why
 * @property {number} [size]
 * @property {string} [badge] the key that picks the span
 * @property {"own" | "suggested"} [linked]
 * @property {("start" | "end")[]} [handles]
 *
 * @typedef {{text: Passage, piece: Piece, marks: Mark[], opens?: string}} Props `opens` names a passage that starts here
 */

/** The name, with those of its parts marked that are only suggested. @param {string} name @param {Mark} mark */
function named(name, { reasons }) {
  if (!reasons) return name;
  return name
    .split(BETWEEN_PARTS)
    .map((part, index) => [
      index > 0 && BETWEEN_PARTS,
      index > 0 && Object.hasOwn(reasons, part)
        ? html`<span class="proposed" title=${reasons[part]}>${part}</span>`
        : part,
    ]);
}

/** @type {WeakMap<Element, Block>} */
const blocks = new WeakMap();
const resizes = new ResizeObserver((entries) => {
  for (const { target } of entries) blocks.get(target)?.resized();
});

/** @extends {Component<Props>} */
export class Block extends Component {
  #width = 0;
  /** Where a line is made taller, and by how many lanes. */
  #struts = "";
  /** @type {IntersectionObserver | undefined} */
  #waiting;

  get #parts() {
    const root = /** @type {HTMLElement} */ (this.base);
    const [layer, words] = /** @type {HTMLElement[]} */ ([...root.children]);
    return { root, layer, words };
  }

  /** @param {Props} props */
  shouldComponentUpdate({ marks }) {
    return JSON.stringify(marks) !== JSON.stringify(this.props.marks);
  }

  componentDidMount() {
    this.#write([]);
    // After every block has its text, so that the page is laid out once and not once a block.
    queueMicrotask(() => this.base && this.#appear());
  }

  componentDidUpdate() {
    if (this.#endsSelection || (!this.#waiting && !this.#isFar)) this.#draw();
    else if (!this.#waiting) this.#wait();
  }

  /** The desk scrolls to such a block, so it cannot wait. Those in the middle of a long selection can. */
  get #endsSelection() {
    const [from, to] = this.props.piece;
    return this.props.marks.some(({ handles, piece: [start, end] }) => handles && (from <= start || end <= to));
  }

  /** Whether it is a part of a long text that is well off the screen. */
  get #isFar() {
    const { text, piece } = this.props;
    if (piece[1] - piece[0] === text.length) return false;
    const { top, bottom } = this.#parts.root.getBoundingClientRect();
    return bottom < -NEAR || top > innerHeight + NEAR;
  }

  componentWillUnmount() {
    this.#waiting?.disconnect();
    resizes.unobserve(this.#parts.layer);
  }

  resized() {
    // In the next frame, since drawing changes the heights that the browser is just reporting on.
    if (!this.#waiting && this.#parts.root.clientWidth !== this.#width)
      requestAnimationFrame(() => this.base && this.#draw());
  }

  #appear() {
    const { root, layer } = this.#parts;
    blocks.set(layer, this);
    resizes.observe(layer);
    if (root.getBoundingClientRect().top < innerHeight + NEAR || this.#endsSelection) this.#draw();
    else this.#wait();
  }

  #wait() {
    const { root, layer } = this.#parts;
    render(null, layer);
    this.#waiting = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && this.#draw(),
      {
        root: root.closest(".desk"),
        rootMargin: `${NEAR}px`,
      },
    );
    this.#waiting.observe(root);
  }

  /** Writes the text, with an empty, taller element in each line that needs more lanes. @param {[offset: number, lanes: number][]} struts */
  #write(struts) {
    const { text, piece } = this.props;
    const span = (/** @type {string} */ className, textContent = "") =>
      Object.assign(document.createElement("span"), { className, textContent });
    // Empty lines need no room for names, so they are set low.
    const paragraphs = (/** @type {number} */ index, /** @type {number} */ end) =>
      text
        .slice(struts[index - 1]?.[0] ?? piece[0], end)
        .split(/(?<=\n)([\r\n]*\n)/)
        .map((part, place) => (place % 2 ? span("gap", part) : part));
    const nodes = struts.flatMap(([offset, lanes], index) => {
      const strut = span("strut");
      strut.style.setProperty("--extra", `${lanes * LANE}px`);
      return [...paragraphs(index, offset), strut];
    });
    this.#parts.words.replaceChildren(...nodes, ...paragraphs(struts.length, piece[1]));
    this.#struts = `${struts}`;
  }

  /** Each mark's stretch on each line, with its lanes. */
  #measure() {
    const { root, words } = this.#parts;
    const origin = root.getBoundingClientRect();
    const font = nameFont(root);
    const stretches = this.props.marks.flatMap((mark) =>
      boxesOf(this.props.text, words, mark.piece).map((box, index, all) => {
        const [left, right] = [box.left - origin.left, box.right - origin.left];
        const name = index === 0 ? mark.name : "";
        const nameWidth = name ? Math.min(widthOf(name, font) + 2, origin.width) : 0;
        const ends = { start: index === 0, end: index === all.length - 1 };
        return {
          mark,
          box,
          left,
          right,
          name,
          nameWidth,
          ends,
          size: mark.size ?? 0,
          place: { bar: 0, name: 0, nameLeft: 0 },
        };
      }),
    );
    const spans = stretches.filter(({ mark }) => mark.name);
    const lines = [...new Set(spans.map(({ box }) => Math.round(box.top)))].sort((one, other) => one - other);
    const tall = lines.flatMap((top) => {
      const line = spans.filter(({ box }) => Math.round(box.top) === top);
      arrange(line, origin.width).forEach((place, index) => (line[index].place = place));
      const lanes = Math.max(...line.map(({ place }) => place.name));
      return lanes
        ? [/** @type {[number, number]} */ ([this.#offsetOnLine(line[0].box, line[0].mark.piece), lanes])]
        : [];
    });
    return { stretches, tall, top: origin.top };
  }

  /** The end of a word on that line, where the text can be cut without changing how it wraps. @param {Box} line @param {Piece} piece */
  #offsetOnLine(line, piece) {
    const { text } = this.props;
    const [start, end] = [Math.max(piece[0], this.props.piece[0]), Math.min(piece[1], this.props.piece[1])];
    const above = (/** @type {Piece} */ [, to]) =>
      to <= start || (to < end && boxesOf(text, this.#parts.words, [to - 1, to])[0]?.bottom < line.top);
    const words = wordsOf(text);
    return Math.min(words[countLeading(words, above)]?.[1] ?? end, end);
  }

  /** @param {Piece} piece @param {"start" | "end"} edge */
  #handle([start, end], edge) {
    const { text } = this.props;
    const beside = edge === "start" ? start - 1 : end;
    const left = (edge === "start") !== RIGHT_TO_LEFT.test(text.slice(start, end));
    const look = classes({
      handle: true,
      [edge]: true,
      left,
      right: !left,
      roomy: !text.slice(beside, beside + 1).trim(),
    });
    return html`<span class=${look} data-edge=${edge} />`;
  }

  /** Whether the person is reading further down, so that it must grow upwards. @param {boolean} justArrived it came near the screen by scrolling */
  #isAboveReading(justArrived) {
    const { root } = this.#parts;
    const [own, desk] = [root, root.closest(".desk") ?? root].map((element) => element.getBoundingClientRect());
    if (!justArrived) return own.bottom <= desk.top;
    const selected = root.parentElement?.querySelector(".mark.selected")?.getBoundingClientRect();
    return own.top < desk.top || (!!selected && own.bottom <= selected.top && selected.top < desk.bottom);
  }

  #draw() {
    const justArrived = !!this.#waiting;
    this.#waiting?.disconnect();
    this.#waiting = undefined;
    let measured = this.#measure();
    if (`${measured.tall}` !== this.#struts) {
      const putBack = holdPlace(this.#isAboveReading(justArrived) ? this.#parts.root.nextElementSibling : null);
      this.#write(measured.tall);
      putBack();
      measured = this.#measure();
    }
    this.#width = this.#parts.root.clientWidth;
    const drawn = measured.stretches.map(({ mark, box, left, right, name, nameWidth, ends, place }) => {
      const [top, height] = [box.top - measured.top, box.bottom - box.top];
      const style = { left: `${left}px`, top: `${top}px`, width: `${right - left}px`, height: `${height}px` };
      const lanes = { "--bar": `${place.bar * LANE}px`, "--drop": `${(place.name - place.bar) * LANE}px` };
      const nameLeft = place.nameLeft - left;
      return html`<div
        class="mark ${mark.look} ${place.bar ? "outer" : ""}"
        data-key=${mark.key}
        data-piece=${mark.piece[0]}
        data-first=${ends.start || undefined}
        style=${{ ...style, ...lanes }}
      >
        ${place.name > place.bar && html`<span class="stem" />`}
        ${
          name &&
          html`<span class="tag" style=${{ left: `${nameLeft}px`, width: `${nameWidth}px` }}>${named(name, mark)}</span>
            <span class="cross" style=${{ left: `${nameLeft + nameWidth}px` }} title=${_("Remove")} />`
        }
        ${ends.start && mark.badge && html`<kbd class="badge">${mark.badge}</kbd>`}
        ${ends.end && mark.linked && html`<span class="tie ${mark.linked}" />`}
        ${mark.handles?.map((edge) => ends[edge] && this.#handle(mark.piece, edge))}
      </div>`;
    });
    render(drawn, this.#parts.layer);
  }

  render() {
    return html`<div class="block" data-opens=${this.props.opens}>
      <div class="marks" aria-hidden="true" />
      <div class="words" data-start=${this.props.piece[0]} />
    </div>`;
  }
}
