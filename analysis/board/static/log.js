// A game's whole log. It only grows at its end, so no line moves under a finger.

import { byId, make } from "./dom.js";
import { fetchLog } from "./server.js";
import { fingersUp } from "./taps.js";

/** @import { Actions, LogPlace } from "./types.d.ts" */

export class Log {
  box = byId("log");
  /** @type {LogPlace | undefined} */
  place;
  /** @type {string | undefined} the timeline whose lines are there, or on their way */
  timeline;
  /** @type {string[]} */
  lines = [];
  /** as a line was last tapped */
  height = 0;

  /** @param {Actions} actions */
  constructor(actions) {
    this.box.onclick = (event) => {
      const line = [...this.box.children].indexOf(/** @type {Element} */ (event.target));
      this.height = this.box.clientHeight;
      if (line >= 0) actions.send({ do: "event", line });
    };
  }

  /** @param {LogPlace | undefined} place nothing while another tab is shown */
  show(place) {
    this.box.hidden = !place;
    document.body.classList.toggle("reading", Boolean(place));
    // A tapped line stays where it is, unless the map has come back and taken its room.
    const hasMoved = place?.picked
      ? !this.place || this.box.clientHeight < this.height
      : place?.end !== this.place?.end;
    this.place = place;
    if (place && place.timeline !== this.timeline) this.load(place.timeline);
    else this.mark(hasMoved);
  }

  /** @param {string} timeline */
  async load(timeline) {
    this.timeline = timeline;
    this.box.ariaBusy = "true";
    const loaded = await fetchLog().catch(() => {});
    await fingersUp();
    this.box.ariaBusy = null;
    if (!loaded) {
      this.timeline = undefined;
      return;
    }
    const lines = loaded.map(String);
    const kept = [...this.lines, undefined].findIndex((line, n) => !line || line !== lines[n]);
    // Someone who has scrolled back to read is left there.
    const { scrollHeight, scrollTop, clientHeight } = this.box;
    const follows = scrollHeight - scrollTop < clientHeight + 60 || kept < this.lines.length;
    while (this.box.children[kept]) this.box.lastElementChild?.remove();
    for (const [action, kind, text] of loaded.slice(kept)) {
      const line = make("button", { type: "button", className: "event", tabIndex: -1 }, text);
      Object.assign(line.dataset, { action, kind });
      this.box.append(line);
    }
    this.lines = lines;
    this.mark(follows);
  }

  /** @param {boolean} scrolls to the events of the action that is shown */
  mark(scrolls) {
    if (!this.place) return;
    const { start, end } = this.place;
    for (const line of this.box.querySelectorAll("[aria-current]")) line.ariaCurrent = null;
    for (const line of [...this.box.children].slice(start, end)) line.ariaCurrent = "true";
    if (scrolls) this.box.children[Math.max(0, end - 1)]?.scrollIntoView({ block: "nearest" });
  }
}
