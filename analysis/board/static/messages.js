// What the page says of itself: where changes go, whether the last one arrived, and what it did.

import { byId } from "./dom.js";

/** @import { Screen } from "./types.d.ts" */

const LOST = "No connection to “trunkline board”. This page comes back by itself.";
const REFUSED = "This address no longer works. Open the new one that “trunkline board” printed.";

export class Messages {
  /** @type {Screen | undefined} */
  screen;
  /** @type {"made" | "lost" | "refused"} */
  contact = "made";
  /** @type {string | undefined} the last tap, if no answer to it has come */
  unanswered;
  /** @type {Set<string>} taps that are still on their way */
  slow = new Set();
  error = "";
  /** @type {string | undefined} the id of a notice that has been read */
  dismissed;

  dismiss() {
    this.error = "";
    this.dismissed = this.screen?.notice?.id;
  }

  show() {
    const { screen, contact } = this;
    if (screen?.tap === this.unanswered) this.unanswered = undefined;
    const [header, trouble] = this.standing();
    byId("file").textContent = header;
    byId("file").classList.toggle("unsaved", Boolean(trouble || screen?.page.unsaved));
    document.body.classList.toggle("gone", contact !== "made");
    byId("status").textContent = contact === "made" ? (screen?.status ?? "") : "";
    const isInFiles = byId("files").hasAttribute("open");
    const error = [this.error, trouble].filter(Boolean).join("\n");
    byId("error").textContent = isInFiles ? "" : error;
    byId("files-error").textContent = isInFiles ? error : "";

    const notice = screen?.notice?.id === this.dismissed ? undefined : screen?.notice;
    const reverse = byId("reverse");
    byId("notice").hidden = !notice;
    byId("notice-text").textContent = notice?.text ?? "";
    reverse.hidden = !notice?.reverse;
    reverse.textContent = notice?.reverse === "redo" ? "Redo this" : "Undo this";
    reverse.dataset.meaning = notice?.id;
  }

  /** @returns {[string, string]} the header's line, and more about it if something is wrong */
  standing() {
    const { screen, contact, unanswered } = this;
    const file = screen?.file ?? "the board";
    if (contact !== "made") {
      const doubt = unanswered ? " Your last tap may not have been saved." : "";
      return ["Not saving: no connection", (contact === "lost" ? LOST : REFUSED) + doubt];
    }
    if (this.slow.size && !screen?.page.unsaved)
      return [`Sending to ${file}…`, screen?.trouble ?? ""];
    if (unanswered) {
      return [`Last tap not saved in ${file}`, "Your last tap did not arrive. Make it again."];
    }
    return [screen?.page.saving ?? "", screen?.trouble ?? ""];
  }
}
