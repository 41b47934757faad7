// A tap means what was under the finger. Nothing is drawn while a finger is down, and a control
// takes no tap until it has stood in its place, with its meaning, for long enough to be seen.

/** Also the longest pause within a double tap. */
export const SETTLE_MS = 450;
const CLICK_MS = 80; // from a finger's lifting to its click, at most
const LONGEST_HOLD_MS = 3000; // a browser does not report every lifting

/** @type {WeakMap<HTMLElement, number>} */
const readyAt = new WeakMap();
// The map and the log each count as one.
const CONTROLS = "button:not(.event), select, #window, #log";
let touchedAt = -Infinity;
let touchedBefore = -Infinity;
let timer = 0;
let lifted = Promise.resolve();
let lift = () => {};

/** Those that a finger can reach, each with where it stands and what it does. */
function controls() {
  const layer = document.querySelector("dialog[open]") ?? document;
  return /** @type {HTMLElement[]} */ ([...layer.querySelectorAll(CONTROLS)]).flatMap((control) => {
    const { left, top, width } = control.getBoundingClientRect();
    if (!width || getComputedStyle(control).visibility === "hidden") return [];
    const { meaning = control.id || control.textContent, move } = control.dataset;
    const place = control.id === "window" ? [] : [left, top].map(Math.round);
    const turn = move && document.body.dataset.moment;
    return [{ control, key: JSON.stringify([place, meaning, turn]) }];
  });
}

/**
 * Whatever can move a control, or put another in its place, is drawn through this.
 * @param {() => void} draw
 */
export function redraw(draw) {
  const before = new Map(controls().map(({ control, key }) => [key, readyAt.get(control) ?? 0]));
  draw();
  const later = performance.now() + SETTLE_MS;
  for (const { control, key } of controls()) readyAt.set(control, before.get(key) ?? later);
  settle();
}

/** A control that was pressed waits for its answer, and then settles like a new one. */
export function settle() {
  const now = performance.now();
  let next = Infinity;
  for (const { control } of controls()) {
    if (readyAt.get(control) === Infinity && document.body.ariaBusy !== "true") {
      readyAt.set(control, now + SETTLE_MS);
    }
    const time = readyAt.get(control) ?? 0;
    control.ariaDisabled = time > now ? "true" : null;
    if (time > now) next = Math.min(next, time);
  }
  clearTimeout(timer);
  if (next < Infinity) timer = setTimeout(settle, next - now);
}

export async function fingersUp() {
  for (let awaited; awaited !== lifted; await awaited) awaited = lifted;
}

/**
 * A key is not aimed at a place, so only a move of the game makes it wait.
 * @param {HTMLElement} button
 */
export function pressByKey(button) {
  if (!button.dataset.move) readyAt.delete(button);
  button.click();
}

/** @param {() => void} onLeftOut for a tap that came too soon, unless it was a double tap's second */
export function watchTaps(onLeftOut) {
  /** @param {MouseEvent} event */
  function guard(event) {
    const control = /** @type {Element} */ (event.target).closest(CONTROLS);
    if (!(control instanceof HTMLElement)) return;
    const isClick = event.type === "click";
    const time = isClick && !event.detail ? performance.now() : touchedAt;
    if ((readyAt.get(control) ?? 0) > time) {
      event.preventDefault();
      event.stopPropagation();
      if (isClick && time - touchedBefore > 2 * SETTLE_MS) onLeftOut();
    } else if (isClick && control.dataset.once) {
      readyAt.set(control, Infinity);
      setTimeout(settle);
    }
  }

  /** @param {PointerEvent} event */
  function touch(event) {
    [touchedBefore, touchedAt] = [touchedAt, performance.now()];
    lift();
    lifted = new Promise((resolve) => {
      lift = resolve;
    });
    setTimeout(lift, LONGEST_HOLD_MS);
    guard(event);
  }

  addEventListener("pointerdown", touch, true);
  for (const type of ["mousedown", "click"]) {
    addEventListener(type, (event) => guard(/** @type {MouseEvent} */ (event)), true);
  }
  for (const type of ["pointerup", "pointercancel", "click"]) {
    addEventListener(type, () => setTimeout(lift, type === "click" ? 0 : CLICK_MS), true);
  }
}
