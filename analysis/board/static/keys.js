// The keyboard. Most keys press the visible button that names them.

import { byId } from "./dom.js";
import { pressByKey } from "./taps.js";

/** @import { BoardMap } from "./map.js" */
/** @import { Point } from "./types.d.ts" */

/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, string>} */
const FIXED = { "+": "zoom-in", "=": "zoom-in", "-": "zoom-out", 0: "fit", Escape: "close-menu" };

// These go on stepping through a game after a pick from a list.
const STEPS = /^(ArrowLeft|ArrowRight|PageUp|PageDown|Home|End)$/;

/**
 * @param {BoardMap} map
 * @param {(hex: string) => void} tap
 */
export function watchKeys(map, tap) {
  const frame = byId("window");
  // After a click on the map, the arrows go on stepping through a game.
  let clicked = false;
  frame.addEventListener("pointerdown", () => {
    clicked = true;
  });
  frame.onblur = () => {
    clicked = false;
  };

  document.onkeydown = (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.altKey || target.closest("input, dialog")) return;
    if (target.closest("select") && !STEPS.test(event.key)) return;
    const direction = target === frame ? ARROWS[event.key] : undefined;
    const button = buttonFor(event);
    if (direction && !(clicked && button)) map.moveCursor(direction);
    else if (target === frame && map.cursor && ["Enter", " "].includes(event.key)) tap(map.cursor);
    else if (!button) return;
    else if (!(event.repeat && button.dataset.once)) pressByKey(button);
    event.preventDefault();
  };
}

/** @param {KeyboardEvent} event */
function buttonFor({ key, ctrlKey, metaKey, shiftKey }) {
  const letter = key.toLowerCase();
  if (ctrlKey || metaKey) {
    if (letter === "y" || (letter === "z" && shiftKey)) return byId("redo");
    return letter === "z" ? byId("undo") : undefined;
  }
  const fixed = FIXED[key];
  if (fixed) return byId(fixed);
  const named = document.querySelectorAll(`[aria-keyshortcuts="${CSS.escape(letter)}" i]`);
  return /** @type {HTMLElement[]} */ ([...named]).find(
    (button) => button.offsetParent || button.closest("#keys"),
  );
}
