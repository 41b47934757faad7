// What the server sends. analysis/board/widgets.py and views.py explain each field.

export type Point = [number, number];
export type Command = Record<string, unknown>;
export type Pieces = Record<string, string>;

export interface Button {
  label: string;
  command?: Command;
  note?: string;
  name?: string;
  picture?: string;
  color?: string;
  pressed?: boolean;
  primary?: boolean;
  key?: string;
  prices?: [number, number];
  overlay?: string;
  hex?: string;
  repeats?: boolean;
}

export type Choice = { kind: "choice"; label: string; options: Button[] };

export type Block =
  | { kind: "text"; text: string; style: string }
  | { kind: "buttons"; label?: string; buttons: (Button | Choice)[]; style: string }
  | Choice
  | { kind: "entry"; label: string; example: string; buttons: Button[] }
  | { kind: "grid"; title: string; columns: string[]; rows: string[][] }
  | { kind: "picture"; svg: string }
  | { kind: "progress"; label: string; part: number }
  | { kind: "columns"; columns: Block[][] };

export interface MapView {
  box: [number, number, number, number];
  centers: Record<string, Point>;
  corners: Point[];
  pieces: Pieces;
}

export type LogPlace = { timeline: string; start: number; end: number; picked: boolean };
export type LogLine = [action: number, kind: string, text: string];

export interface Page {
  title: string;
  map: MapView;
  headline: Block[];
  summary: Block[];
  tabs: Record<string, Block[]>;
  long_tabs: string[];
  focus?: { tab: string; id: string };
  overlays: Record<string, Pieces>;
  overlay?: string;
  draws: boolean;
  lit: string[];
  log?: LogPlace;
  keys: Button[];
  undo: string;
  redo: string;
  saving: string;
  unsaved: string;
  moment: string;
}

export interface Screen {
  visit: string;
  version: number;
  status: string;
  file: string;
  opened: string;
  tap: string;
  notice?: { id: string; text: string; reverse?: "undo" | "redo" };
  trouble: string;
  resume: Command[];
  page: Page;
  files: Block[];
}

export interface Menu {
  title: string;
  blocks: Block[];
  memo?: unknown;
  again?: Command;
  tools: Block[];
  pieces: Pieces;
}

/** What a button can do. */
export interface Actions {
  send(command: Command): void;
  toggleOverlay(name: string): void;
  openHex(hex: string): void;
}
