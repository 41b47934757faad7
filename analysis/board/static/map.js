// The map: the server's pieces of drawing, the marked hex, and the line being drawn.

import { Camera } from "./camera.js";
import { byId } from "./dom.js";
import { watchGestures } from "./gestures.js";
import { Hexes } from "./hexes.js";
import { redraw } from "./taps.js";

/** @import { MapView, Pieces, Point } from "./types.d.ts" */

const ZOOM_STEP = 1.6;

export class BoardMap {
  camera = new Camera(byId("window"), byId("map"), (zoomed) => {
    byId("fit").toggleAttribute("disabled", !zoomed);
  });
  hexes = new Hexes({ box: [0, 0, 1, 1], centers: {}, corners: [], pieces: {} });
  /** @type {Map<string, { element: Element, svg: string }>} */
  drawn = new Map();
  /** @type {string[]} */
  line = [];
  /** @type {string | undefined} */
  cursor;
  /** @type {Point} where the present run of arrow keys began */
  anchor = [0, 0];

  /**
   * @param {(hex: string | undefined, isSingle?: () => boolean) => void} onTap
   * @param {(hexes: string[]) => void} onLine
   */
  constructor(onTap, onLine) {
    const draw = byId("draw");
    draw.ariaPressed = String(matchMedia("(pointer: fine)").matches);
    draw.onclick = () => {
      draw.ariaPressed = String(draw.ariaPressed !== "true");
    };
    byId("zoom-in").onclick = () => this.camera.zoomBy(ZOOM_STEP);
    byId("zoom-out").onclick = () => this.camera.zoomBy(1 / ZOOM_STEP);
    byId("fold").onclick = () =>
      redraw(() => this.fold(!document.body.classList.contains("folded")));
    byId("fit").onclick = () => this.camera.fit();
    watchGestures(byId("window"), {
      camera: this.camera,
      canDraw: () => !draw.hidden,
      dragDraws: () => !draw.hidden && draw.ariaPressed === "true",
      tap: (point, isSingle) => onTap(this.hexes.nearest(point), isSingle),
      lead: (point) => this.lead(point),
      endLine: (keep) => {
        const { line } = this;
        this.setLine([]);
        if (keep && line.length > 1) onLine(line);
        else if (keep && line[0] !== this.cursor) onTap(line[0]);
      },
    });
  }

  /**
   * Only the pieces that changed are drawn again.
   * @param {MapView} view
   * @param {Pieces} replacements
   * @param {boolean} draws
   */
  show(view, replacements, draws) {
    const parent = byId("pieces");
    const names = Object.keys(view.pieces);
    if (String(names) !== String([...this.drawn.keys()])) {
      parent.replaceChildren();
      this.drawn.clear();
      for (const name of names) {
        const element = document.createElementNS("http://www.w3.org/2000/svg", "g");
        element.setAttribute("data-piece", name);
        this.drawn.set(name, { element: parent.appendChild(element), svg: "" });
      }
    }
    for (const [name, piece] of this.drawn) {
      const svg = replacements[name] ?? view.pieces[name] ?? "";
      if (svg !== piece.svg) piece.element.innerHTML = piece.svg = svg;
    }
    this.hexes = new Hexes(view);
    this.camera.setBox(view.box);
    byId("draw").hidden = !draws;
  }

  /**
   * On a phone, a game's tables and long lists of moves can take the map's room.
   * @param {boolean} isFolded
   */
  fold(isFolded) {
    document.body.classList.toggle("folded", isFolded);
    byId("fold").textContent = isFolded ? "Show map" : "Hide map";
  }

  /** @param {string | undefined} hex */
  mark(hex) {
    this.cursor = hex;
    byId("cursor").setAttribute("points", hex ? this.hexes.outline(hex).join(" ") : "");
    if (!hex) return;
    this.fold(false);
    this.anchor = this.hexes.center(hex);
    this.camera.reveal(this.anchor, this.hexes.radius);
  }

  /**
   * @param {string[]} hexes those that the last action, or a tapped event, is about
   * @param {boolean} reveals
   */
  light(hexes, reveals) {
    const outlines = hexes.map((hex) => `M${this.hexes.outline(hex).join(" ")}Z`);
    byId("lit").setAttribute("d", outlines.join(""));
    if (!reveals || !hexes.length) return;
    this.fold(false);
    for (const hex of hexes) this.camera.reveal(this.hexes.center(hex), this.hexes.radius);
  }

  /** @param {Point} direction */
  moveCursor(direction) {
    const { anchor, cursor } = this;
    const middle = this.hexes.nearest(this.camera.middle, Infinity);
    this.mark(cursor ? this.hexes.toward(cursor, direction, anchor) : middle);
    if (cursor)
      this.anchor = direction[0] ? [this.anchor[0], anchor[1]] : [anchor[0], this.anchor[1]];
    byId("spoken").textContent = this.cursor ?? "";
  }

  /** @param {Point} point */
  lead(point) {
    const start = this.line.length ? undefined : this.hexes.nearest(point);
    this.setLine(start ? [start] : this.hexes.extended(this.line, point));
  }

  /** @param {string[]} line */
  setLine(line) {
    this.line = line;
    const points = [...line.slice(0, 1), ...line].map((hex) => this.hexes.center(hex));
    byId("stroke").setAttribute("points", points.join(" "));
  }
}
