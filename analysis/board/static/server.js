// Requests. Every address is relative to the page's own, which holds the token.

/** @import { Command, Menu, Screen } from "./types.d.ts" */

export const GONE =
  "The server is gone. Start “trunkline board” again, and open the address that it prints.";
const RETRY_MS = 1500;

/** @type {Promise<unknown>} */
let latest = Promise.resolve();

/**
 * One at a time, so that quick taps arrive in the order in which they were made.
 * @param {string} address
 * @param {() => BodyInit} body
 */
function post(address, body) {
  const answered = latest.then(async () => {
    const response = await fetch(address, { method: "POST", body: body() }).catch(() => {
      throw new Error(GONE);
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  });
  latest = answered.catch(() => {});
  return answered;
}

/**
 * @param {Command} command
 * @param {Screen | undefined} screen the one on which it was given
 * @returns {Promise<Screen>}
 */
export function sendCommand(command, screen) {
  const meant = { opened: screen?.opened, seen: screen?.page.moment };
  return post("command", () => JSON.stringify({ ...command, ...meant }));
}

/**
 * @param {string} hex
 * @param {() => unknown} memo what the menu before it left, read when the request's turn comes
 * @returns {Promise<Menu>}
 */
export function fetchMenu(hex, memo) {
  return post("menu", () => JSON.stringify({ hex, memo: memo() }));
}

/**
 * @param {File} file
 * @returns {Promise<Screen>}
 */
export function upload(file) {
  return post(`upload?name=${encodeURIComponent(file.name)}`, () => file);
}

/**
 * Follows every change, whoever makes it, for as long as the page is open.
 * @param {(screen: Screen) => void} onScreen
 * @param {(reached: boolean) => void} onContact
 */
export async function follow(onScreen, onContact) {
  let version = -1;
  for (;;) {
    // A browser allows only a few open requests, which tabs out of sight must not use up.
    while (document.hidden) {
      await new Promise((resolve) => addEventListener("visibilitychange", resolve, { once: true }));
    }
    /** @type {Screen | undefined} */
    let screen;
    try {
      const response = await fetch(`screen?after=${version}`);
      if (!response.ok) throw new Error(response.statusText);
      if (response.status === 200) screen = await response.json();
      onContact(true);
    } catch {
      // A phone that wakes up has lost its request, so only a second failure counts.
      if (version < 0) {
        onContact(false);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
      version = -1;
    }
    if (screen) {
      version = screen.version;
      onScreen(screen);
    }
  }
}
