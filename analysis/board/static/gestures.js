// Fingers and the mouse on the map: tap, draw, pan, and zoom by a pinch or a double tap.

import { distance } from "./hexes.js";
import { SETTLE_MS } from "./taps.js";

/** @import { Camera } from "./camera.js" */
/** @import { Point } from "./types.d.ts" */

/**
 * @typedef {object} Surface
 * @property {Camera} camera
 * @property {() => boolean} canDraw
 * @property {() => boolean} dragDraws
 * @property {(point: Point, isSingle: () => boolean) => void} tap
 * @property {(point: Point) => void} lead starts a line, or leads it on
 * @property {(keep: boolean) => void} endLine
 */

const SLOP = 8; // pixels that a tap may wander
const DOUBLE_TAP_SLOP = 16; // less than from one hex to the next
const HOLD_MS = 350; // a finger that rests so long draws, even where a drag would pan

/** @type {(a: Point, b: Point, share: number) => Point} */
const between = (a, b, share) => [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];

/**
 * @param {HTMLElement} frame
 * @param {Surface} surface
 */
export function watchGestures(frame, surface) {
  const { camera } = surface;
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  /** @type {"tap" | "draw" | "pan"} */
  let gesture = "tap";
  let held = false;
  let timer = 0;
  let touches = 0;
  let quickTaps = 0; // those just before this touch, on the same spot
  let lastTap = { time: -Infinity, point: /** @type {Point} */ ([0, 0]) };

  frame.onpointerdown = (event) => {
    /** @type {Point} */
    const point = [event.clientX, event.clientY];
    frame.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, point);
    clearTimeout(timer);
    surface.endLine(false);
    held = false;
    touches++;
    const isQuick = performance.now() - lastTap.time < SETTLE_MS;
    quickTaps = isQuick && distance(point, lastTap.point) < DOUBLE_TAP_SLOP ? quickTaps + 1 : 0;
    gesture = pointers.size > 1 || event.button || event.shiftKey ? "pan" : "tap";
    if (gesture === "tap" && surface.canDraw()) {
      timer = setTimeout(() => {
        held = true;
        surface.lead(camera.toMap(point));
      }, HOLD_MS);
    }
  };

  frame.onpointermove = (event) => {
    const from = pointers.get(event.pointerId);
    /** @type {Point} */
    const to = [event.clientX, event.clientY];
    if (!from || (gesture === "tap" && distance(from, to) < SLOP)) return;
    if (gesture === "tap") gesture = held || surface.dragDraws() ? "draw" : "pan";
    clearTimeout(timer);
    pointers.set(event.pointerId, to);
    if (gesture === "draw") {
      const steps = Math.ceil(distance(from, to) / 4) || 1;
      for (let step = 0; step <= steps; step++) {
        surface.lead(camera.toMap(between(from, to, step / steps)));
      }
      return;
    }
    frame.classList.add("moving");
    const other = [...pointers.values()].find((point) => point !== to);
    if (other) {
      const factor = distance(to, other) / (distance(from, other) || 1);
      camera.move(between(from, other, 0.5), between(to, other, 0.5), factor);
    } else {
      camera.move(from, to);
    }
  };

  frame.onpointerup = frame.onpointercancel = (event) => {
    const point = pointers.get(event.pointerId);
    if (!point) return;
    pointers.delete(event.pointerId);
    clearTimeout(timer);
    if (!pointers.size) frame.classList.remove("moving");
    const finished = event.type === "pointerup";
    surface.endLine(finished && gesture === "draw");
    if (!finished || gesture !== "tap") return;
    const touch = touches;
    lastTap = { time: performance.now(), point };
    if (quickTaps === 0) surface.tap(camera.toMap(point), () => touches === touch);
    if (quickTaps === 1) camera.zoomInOrOut(point);
  };

  // Or the browser takes a quick drag for a fling, and the next tap only for stopping it.
  frame.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  frame.oncontextmenu = (event) => event.preventDefault();
  frame.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      /** @type {Point} */
      const point = [event.clientX, event.clientY];
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      camera.move(point, point, Math.exp(-pixels / (event.ctrlKey ? 100 : 400)));
    },
    { passive: false },
  );
}
