// Which hex lies where. This is geometry only: the server knows what may be built.

/** @import { MapView, Point } from "./types.d.ts" */

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export class Hexes {
  /** @param {MapView} view */
  constructor(view) {
    this.centers = view.centers;
    this.corners = view.corners;
    this.radius = distance(view.corners[0] ?? [0, 0], [0, 0]);
  }

  /**
   * @param {string} hex
   * @returns {Point}
   */
  center(hex) {
    return this.centers[hex] ?? [0, 0];
  }

  /**
   * @param {string} hex
   * @returns {Point[]}
   */
  outline(hex) {
    const [x, y] = this.center(hex);
    return this.corners.map((corner) => [x + corner[0], y + corner[1]]);
  }

  /**
   * @param {Point} point
   * @param {number} reach in radii
   * @param {string[]} among
   */
  nearest(point, reach = 1, among = Object.keys(this.centers)) {
    const away = (/** @type {string} */ hex) => distance(this.center(hex), point);
    return among
      .filter((hex) => away(hex) <= reach * this.radius)
      .sort((a, b) => away(a) - away(b))[0];
  }

  /** @param {string} hex */
  neighbors(hex) {
    return Object.keys(this.centers).filter(
      (other) => other !== hex && distance(this.center(other), this.center(hex)) < 2 * this.radius,
    );
  }

  /**
   * A line of hexes, led on to a point. Only the middle of a hex counts, so that cutting a corner
   * adds nothing; going back takes the last hex off.
   * @param {string[]} line
   * @param {Point} point
   */
  extended(line, point) {
    const target = this.nearest(point, 0.7);
    if (!target || target === line.at(-1)) return line;
    if (target === line.at(-2)) return line.slice(0, -1);
    const longer = [...line];
    for (let last = longer.at(-1); last && last !== target; last = longer.at(-1)) {
      const gap = distance(this.center(last), this.center(target)) / this.radius;
      const next = this.nearest(this.center(target), gap - 0.01, this.neighbors(last));
      if (!next) return line;
      longer.push(next);
    }
    return longer;
  }

  /**
   * The next hex in a direction. Of two that lie equally well, the one nearer to `anchor` keeps
   * a run of key presses on a straight course.
   * @param {string} hex
   * @param {Point} direction
   * @param {Point} anchor
   */
  toward(hex, [dx, dy], anchor) {
    const [x, y] = this.center(hex);
    const ahead = this.neighbors(hex).filter((other) => {
      const [otherX, otherY] = this.center(other);
      return (otherX - x) * dx + (otherY - y) * dy > 1.2 * this.radius;
    });
    return this.nearest(dx ? [x, anchor[1]] : [anchor[0], y], Infinity, ahead) ?? hex;
  }
}
