// Requests. Every address is relative to the page's own, which holds the token.

/** @import { Command, LogLine, Menu, Screen } from "./types.d.ts" */

const RETRY_MS = 1000;
const POLL_MS = 13_000; // the server answers sooner, even if nothing has changed
const POST_MS = 20_000;

/** The request may or may not have reached the server. */
export class Unanswered extends Error {}

export function randomName() {
  return crypto.getRandomValues(new Uint32Array(3)).join("");
}

// The server knows a page, and its changes to undo, by this name. It is stored only while the page
// is away, so that a reload or the next tab takes it over and a second tab does not.
const page = sessionStorage.page ?? localStorage.page ?? randomName();
function holdName() {
  if (document.hidden) sessionStorage.page = page;
  else delete sessionStorage.page;
  if (!document.hidden && localStorage.page === page) delete localStorage.page;
}
holdName();
addEventListener("visibilitychange", holdName);
addEventListener("pagehide", () => {
  localStorage.page = sessionStorage.page = page;
});

/** @type {Set<AbortController>} */
const polls = new Set();
/** @type {Set<AbortController>} */
const posts = new Set();

/** @param {Set<AbortController>} requests */
function giveUp(requests) {
  for (const request of requests) request.abort();
}

/**
 * @param {string} address
 * @param {BodyInit} [body]
 */
async function request(address, body) {
  const controller = new AbortController();
  const [method, open, limit] = body ? ["POST", posts, POST_MS] : ["GET", polls, POLL_MS];
  const timer = setTimeout(() => controller.abort(), limit);
  open.add(controller);
  try {
    const response = await fetch(`${address}&page=${page}`, {
      method,
      body,
      signal: controller.signal,
    });
    return { status: response.status, text: await response.text() };
  } catch {
    return { status: 0, text: "" };
  } finally {
    clearTimeout(timer);
    open.delete(controller);
  }
}

/** @type {Promise<unknown>} */
let latest = Promise.resolve();

/**
 * One at a time, so that quick taps arrive in the order in which they were made.
 * @param {string} address
 * @param {() => BodyInit} body
 */
function post(address, body) {
  const answered = latest.then(async () => {
    const { status, text } = await request(address, body());
    if (status === 200) return JSON.parse(text);
    if (status) throw new Error(text);
    giveUp(polls);
    throw new Unanswered();
  });
  latest = answered.catch(() => {});
  return answered;
}

/**
 * @param {Command} command
 * @param {Screen | undefined} screen the one on which it was given
 * @param {string} tap
 * @returns {Promise<Screen>}
 */
export function sendCommand(command, screen, tap) {
  const meant = { opened: screen?.opened, seen: screen?.page.moment };
  return post(`command?tap=${tap}`, () => JSON.stringify({ ...command, ...meant }));
}

/**
 * @param {string} hex
 * @param {() => unknown} memo what the menu before it left, read when the request's turn comes
 * @returns {Promise<Menu>}
 */
export function fetchMenu(hex, memo) {
  return post("menu?", () => JSON.stringify({ hex, memo: memo() }));
}

/** @returns {Promise<LogLine[]>} */
export function fetchLog() {
  return post("log?", () => "{}");
}

/**
 * @param {File} file
 * @param {string} tap
 * @returns {Promise<Screen>}
 */
export function upload(file, tap) {
  return post(`upload?tap=${tap}&name=${encodeURIComponent(file.name)}`, () => file);
}

/**
 * Follows every change, whoever makes it, for as long as the page is open.
 * @param {(screen: Screen) => Promise<void>} onScreen
 * @param {(contact: "made" | "lost" | "refused") => void} onContact
 */
export async function follow(onScreen, onContact) {
  for (const type of ["online", "offline", "visibilitychange"]) {
    addEventListener(type, () => giveUp(polls));
  }
  for (let version = -1; ; ) {
    // A browser allows only a few open requests, which tabs out of sight must not use up.
    while (document.hidden) {
      await new Promise((resolve) => addEventListener("visibilitychange", resolve, { once: true }));
    }
    const { status, text } = await request(`screen?after=${version}`);
    if (status === 200) {
      const screen = JSON.parse(text);
      version = screen.version;
      await onScreen(screen);
    }
    if (status === 200 || status === 204) {
      onContact("made");
    } else if (version >= 0) {
      version = -1; // a phone that wakes up has lost its request, so only a second failure counts
    } else if (!document.hidden) {
      giveUp(posts);
      onContact(status === 403 ? "refused" : "lost");
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}
