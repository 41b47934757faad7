// Ties the map and the panel to the server. What is open is shared by every page; the open hex,
// the tab, the zoom and the route shown alone are this page's own.

import { showBlocks } from "./blocks.js";
import { byId } from "./dom.js";
import { watchKeys } from "./keys.js";
import { BoardMap } from "./map.js";
import { Panel } from "./panel.js";
import { fetchMenu, follow, GONE, sendCommand, upload } from "./server.js";

/** @import { Actions, Command, Menu, Screen } from "./types.d.ts" */

/** @type {Screen | undefined} */
let screen;
/** @type {string | undefined} */
let openHex;
/** @type {Menu | undefined} */
let menu;
/** @type {string | undefined} */
let overlay;

/** @type {Actions} */
const actions = { send, toggleOverlay, openHex: selectHex };
const panel = new Panel(actions);
const map = new BoardMap(tap, (hexes) => {
  selectHex(undefined);
  send({ do: "draw", hexes });
});
const files = /** @type {HTMLDialogElement} */ (byId("files"));

/** @param {Screen} next */
function show(next) {
  const last = screen;
  if (last && next.version <= last.version) return;
  screen = next;
  if (next.opened !== last?.opened) {
    selectHex(undefined);
    files.close();
    map.fold(false);
  }
  const isNew = next.page.moment !== last?.page.moment || next.page.overlay !== last?.page.overlay;
  if (isNew || !next.page.overlays[overlay ?? ""]) {
    overlay = next.page.overlay;
  }
  byId("status").textContent = next.status;
  panel.show(next.page);
  showBlocks(byId("file-blocks"), next.files, actions);
  drawMap();
  document.body.dataset.version = String(next.version);
  if (openHex) loadMenu(openHex);
}

function drawMap() {
  if (!screen) return;
  const { page } = screen;
  map.show(page.map, { ...page.overlays[overlay ?? ""], ...menu?.pieces }, page.draws);
  panel.markOverlay(overlay);
}

/** @param {string} name */
function toggleOverlay(name) {
  overlay = overlay === name ? undefined : name;
  map.fold(false);
  drawMap();
}

/** @param {string | undefined} hex */
function tap(hex) {
  if (!hex || hex !== openHex) selectHex(hex);
  else if (menu?.again) send(menu.again);
  else selectHex(undefined);
}

/** @param {string | undefined} hex */
function selectHex(hex) {
  openHex = hex;
  map.mark(hex);
  showError("");
  if (hex) {
    if (menu) menu.again = undefined;
    loadMenu(hex);
  } else {
    showMenu(undefined);
  }
}

/** @param {string} hex */
async function loadMenu(hex) {
  const loaded = await whileBusy(fetchMenu(hex, () => menu?.memo));
  if (hex === openHex) showMenu(loaded);
}

/** @param {Menu | undefined} next */
function showMenu(next) {
  menu = next;
  panel.showMenu(menu);
  drawMap();
}

/** @param {Command} command */
async function send(command) {
  if (command.closes) selectHex(undefined);
  await change(sendCommand(command, screen));
}

/** @param {Promise<Screen>} request */
async function change(request) {
  showError("");
  const next = await whileBusy(request);
  if (next) show(next);
}

let waiting = 0;

/**
 * @template Answer
 * @param {Promise<Answer>} request
 */
async function whileBusy(request) {
  document.body.ariaBusy = String(++waiting > 0);
  try {
    return await request;
  } catch (error) {
    showError(/** @type {Error} */ (error).message);
  } finally {
    // Later, so that it also covers showing the answer.
    setTimeout(() => {
      document.body.ariaBusy = String(--waiting > 0);
    });
  }
}

/** @param {string} message */
function showError(message) {
  byId("error").textContent = files.open ? "" : message;
  byId("files-error").textContent = files.open ? message : "";
}

/** @param {File | undefined} file */
function openFile(file) {
  if (file) change(upload(file));
}

byId("undo").onclick = () => send({ do: "undo" });
byId("redo").onclick = () => send({ do: "redo" });
byId("close-menu").onclick = () => selectHex(undefined);
byId("open-files").onclick = () => files.showModal();
byId("close-files").onclick = () => files.close();
byId("error").onclick = () => showError("");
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
watchKeys(map, tap);
follow(show, (reached) => {
  document.body.classList.toggle("gone", !reached);
  byId("status").textContent = reached ? (screen?.status ?? "") : GONE;
});
