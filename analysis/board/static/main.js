// Ties the map and the panel to the server, which keeps a view of the shared file for each page.

import { showBlocks } from "./blocks.js";
import { byId } from "./dom.js";
import { watchKeys } from "./keys.js";
import { BoardMap } from "./map.js";
import { Messages } from "./messages.js";
import { Panel } from "./panel.js";
import { fetchMenu, follow, randomName, sendCommand, Unanswered, upload } from "./server.js";
import { fingersUp, redraw, SETTLE_MS, settle, watchTaps } from "./taps.js";

/** @import { Actions, Command, Menu, Screen } from "./types.d.ts" */

const SLOW_MS = 200; // a quicker answer would only make the header flicker

/** @type {Screen | undefined} the one that is drawn */
let screen;
/** @type {string | undefined} */
let openHex;
/** @type {Menu | undefined} */
let menu;
/** @type {string | undefined} */
let overlay;
let showing = Promise.resolve();
let waiting = 0;

/** @type {Actions} */
const actions = { send, toggleOverlay, openHex: selectHex };
const panel = new Panel(actions, (isLong) => {
  if (isLong !== undefined) map.fold(isLong);
  drawMap();
});
const messages = new Messages();
const map = new BoardMap(tap, (hexes) => {
  selectHex(undefined);
  send({ do: "draw", hexes });
});
const files = /** @type {HTMLDialogElement} */ (byId("files"));

/**
 * A screen and its open menu are drawn together, once no finger is down.
 * @param {Screen} given
 */
function show(given) {
  showing = showing.then(async () => {
    let next = given;
    if (!next.page) {
      byId("status").textContent = next.status; // a compile comes before the first screen
    } else if (next.visit !== screen?.visit || next.version > screen.version) {
      if (screen && next.visit !== screen.visit && next.file === screen.file) {
        next = await resumed(next, screen.resume);
      }
      const hex = next.opened === screen?.opened ? openHex : undefined;
      const loaded = hex ? await fetchMenu(hex, () => menu?.memo).catch(() => {}) : undefined;
      await fingersUp();
      if (loaded && hex === openHex) menu = loaded;
      redraw(() => draw(next));
    }
  });
  return showing;
}

/**
 * After a restart, the server has to be told what this page was looking at.
 * @param {Screen} fresh
 * @param {Command[]} commands
 */
async function resumed(fresh, commands) {
  let latest = fresh;
  for (const command of commands)
    latest = await sendCommand(command, latest, "").catch(() => latest);
  return latest;
}

/** @param {Screen} next */
function draw(next) {
  const last = screen;
  messages.screen = screen = next;
  if (next.opened !== last?.opened) {
    openHex = menu = undefined;
    map.mark(undefined);
    map.fold(false);
  }
  if (next.file !== last?.file) files.close();
  const isNew = next.page.moment !== last?.page.moment || next.page.overlay !== last?.page.overlay;
  if ((isNew && !next.page.draws) || !next.page.overlays[overlay ?? ""]) {
    overlay = next.page.overlay;
    if (isNew && isOfTab(panel.shown) && !panel.isLong) showWholeMap();
  }
  document.body.dataset.moment = next.page.moment;
  drawMap();
  map.light(next.page.lit, Boolean(next.page.log?.picked && isNew));
  panel.show(next.page);
  showBlocks(byId("file-blocks"), next.files, actions);
  document.body.dataset.version = String(next.version);
}

function drawMap() {
  messages.show();
  panel.showMenu(menu);
  if (!screen) return;
  const { page } = screen;
  const isHidden = Object.keys(page.tabs).some((tab) => tab !== panel.shown && isOfTab(tab));
  const laid = isHidden ? {} : page.overlays[overlay ?? ""];
  map.show(page.map, { ...laid, ...menu?.pieces }, page.draws);
  panel.markOverlay(overlay);
}

/** @param {string} tab */
function isOfTab(tab) {
  return overlay?.startsWith(`${tab}: `);
}

function showWholeMap() {
  map.fold(false);
  map.camera.fit();
}

/** @param {() => void} [change] of what only this page knows */
function update(change) {
  redraw(() => {
    change?.();
    drawMap();
  });
}

/** @param {string} name */
function toggleOverlay(name) {
  const isInSight = getComputedStyle(byId("window")).visibility !== "hidden";
  overlay = overlay === name && isInSight ? undefined : name;
  messages.dismiss();
  update(() => (isOfTab(panel.shown) ? showWholeMap() : map.fold(false)));
}

/**
 * @param {string | undefined} hex
 * @param {() => boolean} [isSingle] to be asked once a double tap would have ended
 */
function tap(hex, isSingle) {
  const again = menu?.again;
  if (!hex || hex !== openHex) selectHex(hex);
  else if (!again) selectHex(undefined);
  else if (!isSingle) send(again);
  else {
    const pause = new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    whileBusy(() => pause.then(() => (isSingle() && hex === openHex ? send(again) : undefined)));
  }
}

/** @param {string | undefined} hex */
function selectHex(hex) {
  openHex = hex;
  if (!hex) menu = undefined;
  else {
    if (menu) menu.again = undefined;
    messages.dismiss();
    whileBusy(async () => {
      const loaded = await fetchMenu(hex, () => menu?.memo);
      await fingersUp();
      if (hex === openHex) menu = loaded;
    });
  }
  update(() => map.mark(hex));
}

/** @param {Command} command */
async function send(command) {
  if (command.closes) selectHex(undefined);
  const meant = screen;
  await change((name) => sendCommand(command, meant, name));
}

/** @param {(tap: string) => Promise<Screen>} request */
async function change(request) {
  const name = randomName();
  messages.dismiss();
  update();
  const slow = setTimeout(() => update(() => messages.slow.add(name)), SLOW_MS);
  await whileBusy(async () => {
    try {
      const next = await request(name);
      messages.unanswered = undefined;
      await show(next);
      if (files.open) update(() => files.close());
    } catch (error) {
      if (error instanceof Unanswered) messages.unanswered = name;
      throw error;
    } finally {
      clearTimeout(slow);
      messages.slow.delete(name);
    }
  });
}

/** @param {() => Promise<void>} task */
async function whileBusy(task) {
  document.body.ariaBusy = String(++waiting > 0);
  try {
    await task();
  } catch (error) {
    if (error instanceof Unanswered) messages.contact = "lost";
    else messages.error = /** @type {Error} */ (error).message;
  }
  update();
  document.body.ariaBusy = String(--waiting > 0);
  settle();
}

/** @param {File | undefined} file */
function openFile(file) {
  if (file) change((name) => upload(file, name));
}

byId("undo").onclick = () => send({ do: "undo" });
byId("redo").onclick = () => send({ do: "redo" });
byId("reverse").onclick = () => send({ do: screen?.notice?.reverse });
byId("window").addEventListener("pointermove", (event) => {
  if (!event.buttons) return;
  messages.dismiss();
  messages.show();
});
byId("tabs").onclick = byId("notice-text").onclick = () => update(() => messages.dismiss());
byId("close-menu").onclick = () => selectHex(undefined);
byId("open-files").onclick = () => update(() => files.showModal());
byId("close-files").onclick = () => {
  messages.dismiss();
  update(() => files.close());
};
byId("upload").onchange = (event) => {
  const input = /** @type {HTMLInputElement} */ (event.target);
  openFile(input.files?.[0]);
  input.value = "";
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  openFile(event.dataTransfer?.files[0]);
};

/** @param {string | undefined} text */
function openText(text) {
  if (text) openFile(new File([text], `pasted.${/^\s*(\{|```)/.test(text) ? "json" : "toml"}`));
}
document.onpaste = (event) => {
  if (/** @type {Element} */ (event.target).closest("input")) return;
  event.preventDefault();
  openText(event.clipboardData?.getData("text"));
};
// A phone's keyboard can put the clipboard in without a paste event.
byId("paste").oninput = (event) => {
  const box = /** @type {HTMLTextAreaElement} */ (event.target);
  openText(box.value);
  box.value = "";
};

watchTaps(() => {
  messages.error = "The page had just changed under your finger, so that tap was left out.";
  update();
});
watchKeys(map, tap);
follow(show, (contact) => {
  if (contact === messages.contact) return;
  messages.contact = contact;
  update(() => screen && panel.showTab(screen.page)); // the log may have failed to load
});
