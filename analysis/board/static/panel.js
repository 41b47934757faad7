// Everything but the map: the header, the tabs and a hex's menu.

import { showBlocks } from "./blocks.js";
import { byId, make } from "./dom.js";
import { Log } from "./log.js";
import { redraw } from "./taps.js";

/** @import { Actions, Menu, Page } from "./types.d.ts" */

export class Panel {
  /** @type {Page | undefined} */
  page;
  /** the one that was chosen, which a page may lack for a while */
  tab = "";
  shown = "";
  isLong = false;
  /** @type {string | undefined} */
  overlay;

  /**
   * @param {Actions} actions
   * @param {(isLong: boolean | undefined) => void} onTab `isLong` only if the last tab differed
   */
  constructor(actions, onTab) {
    this.actions = actions;
    this.onTab = onTab;
    this.log = new Log(actions);
  }

  /** @param {Page} page */
  show(page) {
    if (page.moment !== this.page?.moment && !page.draws) {
      // The next move starts at the top, and with nothing that was typed for the last one.
      if (Object.keys(page.tabs).indexOf(this.tab) < 1) byId("panel").scrollTop = 0;
      for (const form of byId("panel").querySelectorAll("form")) form.reset();
    }
    const focus = page.focus?.id === this.page?.focus?.id ? undefined : page.focus;
    this.tab = focus?.tab ?? this.tab;
    this.page = page;
    document.title = `${page.title} - Trunkline`;
    byId("title").textContent = page.title;
    for (const [id, words] of Object.entries({ undo: page.undo, redo: page.redo })) {
      const button = byId(id);
      button.toggleAttribute("disabled", !words);
      button.title = button.dataset.meaning = `${button.ariaLabel} ${words}`.trim();
    }
    const keys = { kind: /** @type {const} */ ("buttons"), buttons: page.keys, style: "wrap" };
    showBlocks(byId("keys"), [keys], this.actions);
    showBlocks(byId("headline"), page.headline, this.actions);
    showBlocks(byId("summary"), page.summary, this.actions);
    this.showTab(page);
    if (!focus) return;
    this.onTab(this.isLong);
    byId("panel").scrollTop = 0;
    byId("tab").querySelector('.row [aria-pressed="true"]')?.scrollIntoView({ block: "center" });
  }

  /** @param {Page} page */
  showTab(page) {
    const names = Object.keys(page.tabs);
    const shown = names.find((name) => name === this.tab) ?? names[0] ?? "";
    const tabs = byId("tabs");
    const focused = tabs.contains(document.activeElement) && document.activeElement?.textContent;
    while (tabs.children.length > names.length) tabs.lastElementChild?.remove();
    names.forEach((name, index) => {
      const button = tabs.children[index] ?? tabs.appendChild(make("button", { type: "button" }));
      button.textContent = name;
      button.ariaCurrent = String(name === shown);
      if (name === focused) /** @type {HTMLElement} */ (button).focus({ preventScroll: true });
      /** @type {HTMLElement} */ (button).onclick = () => {
        this.tab = name;
        redraw(() => this.page && this.showTab(this.page));
      };
    });
    showBlocks(byId("tab"), page.tabs[shown] ?? [], this.actions);
    this.log.show(shown === "Log" ? page.log : undefined);
    this.markOverlay(this.overlay);
    if (shown === this.shown) return;
    const [wasLong, isLong] = [this.isLong, page.long_tabs.includes(shown)];
    [this.shown, this.isLong] = [shown, isLong];
    this.onTab(isLong === wasLong ? undefined : isLong);
  }

  /** @param {string | undefined} overlay */
  markOverlay(overlay) {
    this.overlay = overlay;
    for (const button of document.querySelectorAll("[data-overlay]")) {
      button.ariaPressed = String(button.getAttribute("data-overlay") === overlay);
    }
  }

  /** @param {Menu | undefined} menu */
  showMenu(menu) {
    if (byId("menu").hidden === Boolean(menu)) byId("panel").scrollTop = 0;
    byId("menu").hidden = !menu;
    document.body.classList.toggle("menu-open", Boolean(menu));
    byId("menu-title").textContent = menu?.title ?? "";
    showBlocks(byId("menu-tools"), menu?.tools ?? [], this.actions);
    showBlocks(byId("menu-blocks"), menu?.blocks ?? [], this.actions);
  }
}
