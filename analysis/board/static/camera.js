// Which part of the map the window shows.

/** @import { Point } from "./types.d.ts" */

const MOST_ZOOM = 6;
const TAP_ZOOM = 2.5;

export class Camera {
  /** @type {[number, number, number, number]} */
  box = [0, 0, 1, 1];
  /** 1 shows the whole map. */
  zoom = 1;
  /** @type {Point} the map's point in the middle of the window */
  middle = [0, 0];

  /**
   * @param {HTMLElement} frame
   * @param {HTMLElement} svg
   * @param {(zoomed: boolean) => void} onMove
   */
  constructor(frame, svg, onMove) {
    this.frame = frame;
    this.svg = svg;
    this.onMove = onMove;
    new ResizeObserver(() => this.place()).observe(frame);
  }

  /** @param {[number, number, number, number]} box */
  setBox(box) {
    if (String(box) === String(this.box)) return;
    this.box = box;
    this.svg.setAttribute("viewBox", box.join(" "));
    document.body.style.setProperty("--map-ratio", String(box[3] / box[2]));
    this.fit();
  }

  /** Pixels for each of the map's units. */
  get scale() {
    const [, , width, height] = this.box;
    return this.zoom * Math.min(this.frame.clientWidth / width, this.frame.clientHeight / height);
  }

  /**
   * @param {Point} point on the screen
   * @returns {Point}
   */
  toMap([x, y]) {
    const { left, top, width, height } = this.frame.getBoundingClientRect();
    return [
      this.middle[0] + (x - left - width / 2) / this.scale,
      this.middle[1] + (y - top - height / 2) / this.scale,
    ];
  }

  fit() {
    this.zoom = 1;
    this.place();
  }

  /**
   * Zooms, and brings what lay under one point of the screen to another.
   * @param {Point} from
   * @param {Point} to
   * @param {number} factor
   */
  move(from, to, factor = 1) {
    const held = this.toMap(from);
    this.zoom = Math.min(MOST_ZOOM, Math.max(1, this.zoom * factor));
    const under = this.toMap(to);
    this.middle = [this.middle[0] + held[0] - under[0], this.middle[1] + held[1] - under[1]];
    this.place();
  }

  /** @param {Point} point on the screen */
  zoomInOrOut(point) {
    if (this.zoom < TAP_ZOOM) this.move(point, point, TAP_ZOOM / this.zoom);
    else this.fit();
  }

  /** @param {number} factor */
  zoomBy(factor) {
    const { left, top, width, height } = this.frame.getBoundingClientRect();
    /** @type {Point} */
    const center = [left + width / 2, top + height / 2];
    this.move(center, center, factor);
  }

  /**
   * Pans just enough to show a point.
   * @param {Point} point
   * @param {number} margin
   */
  reveal([x, y], margin) {
    const [across, down] = this.halves();
    this.middle = [
      clamp(this.middle[0], x - across + margin, x + across - margin),
      clamp(this.middle[1], y - down + margin, y + down - margin),
    ];
    this.place();
  }

  /** @returns {Point} half of the window, in the map's units */
  halves() {
    return [this.frame.clientWidth / 2 / this.scale, this.frame.clientHeight / 2 / this.scale];
  }

  place() {
    const [left, top, width, height] = this.box;
    const [across, down] = this.halves();
    const { scale, zoom } = this;
    if (!scale) return;
    const x = clamp(this.middle[0], left + across, left + width - across);
    const y = clamp(this.middle[1], top + down, top + height - down);
    this.middle = [x, y];
    const shift = `${(left + across - x) * scale}px, ${(top + down - y) * scale}px`;
    this.svg.style.width = `${(width * scale) / zoom}px`;
    this.svg.style.transform = `translate(${shift}) scale(${zoom})`;
    this.onMove(zoom > 1);
  }
}

/**
 * Halfway between the limits, where they leave no room.
 * @type {(value: number, low: number, high: number) => number}
 */
const clamp = (value, low, high) =>
  low > high ? (low + high) / 2 : Math.min(high, Math.max(low, value));
