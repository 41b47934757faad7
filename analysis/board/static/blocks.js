// The server's blocks as elements.

import { drawing, make } from "./dom.js";

/** @import { Actions, Block, Button, Choice } from "./types.d.ts" */

/** @type {WeakMap<Element, string>} */
const sources = new WeakMap();

/**
 * Unchanged blocks stay, so that typed text, scrolling and the focus survive.
 * @param {HTMLElement} parent
 * @param {Block[]} blocks
 * @param {Actions} actions
 */
export function showBlocks(parent, blocks, actions) {
  const focused = parent.contains(document.activeElement) ? nameOf(document.activeElement) : null;
  const hadLead = parent.querySelector(".lead");
  const wanted = blocks.map((block) => JSON.stringify(block));
  for (const child of [...parent.children]) {
    if (!wanted.includes(sources.get(child) ?? "")) child.remove();
  }
  blocks.forEach((block, index) => {
    const present = parent.children[index];
    if (present && sources.get(present) === wanted[index]) return;
    const element = blockElement(block, actions);
    sources.set(element, JSON.stringify(block));
    parent.insertBefore(element, present ?? null);
  });
  while (parent.children.length > blocks.length) parent.lastElementChild?.remove();
  if (!hadLead) parent.querySelector(".lead")?.scrollIntoView({ block: "nearest" });
  if (focused && !parent.contains(document.activeElement)) {
    const controls = /** @type {HTMLElement[]} */ ([...parent.querySelectorAll("[data-name]")]);
    controls.find((control) => nameOf(control) === focused)?.focus({ preventScroll: true });
  }
}

/** @param {Element | null} element */
function nameOf(element) {
  return element?.getAttribute("data-name");
}

/**
 * @param {Block} block
 * @param {Actions} actions
 * @returns {HTMLElement}
 */
function blockElement(block, actions) {
  switch (block.kind) {
    case "text":
      if (block.style.endsWith("lines")) {
        const lines = block.text.split("\n").map((line) => make("p", {}, line));
        return make("div", { className: block.style }, ...lines);
      }
      return make(block.style === "heading" ? "h3" : "p", { className: block.style }, block.text);
    case "picture":
      return make("div", { className: "scroll picture", tabIndex: 0 }, drawing(block.svg));
    case "progress": {
      const bar = make("progress", { value: block.part });
      return make("label", { className: "progress" }, make("span", {}, block.label), bar);
    }
    case "columns": {
      const cells = block.columns.flat().map((each) => blockElement(each, actions));
      const element = make("div", { className: "columns" }, ...cells);
      element.style.setProperty("--rows", String(block.columns[0]?.length));
      return element;
    }
    case "grid":
      return gridElement(block.title, block.columns, block.rows);
    case "choice":
      return labelled("label", block.label, selectElement(block, actions));
    case "entry":
      return entryElement(block.label, block.example, block.buttons, actions);
    case "buttons": {
      const buttons = block.buttons.map((each) =>
        "options" in each ? selectElement(each, actions) : control(each, actions),
      );
      const row = make("div", { className: `buttons ${block.style}` }, ...buttons);
      if (!block.label) return row;
      const group = labelled("div", block.label, row);
      group.classList.add(block.style);
      return Object.assign(group, { role: "group", ariaLabel: block.label });
    }
  }
}

/**
 * @param {"label" | "div"} tag
 * @param {string} label
 * @param {HTMLElement} content
 */
function labelled(tag, label, content) {
  return make(tag, { className: "group" }, make("span", { className: "label" }, label), content);
}

/**
 * @param {Button} button
 * @param {Actions} actions
 */
function control(button, actions) {
  const { command, overlay, hex, prices } = button;
  const element = buttonElement(button);
  if (command && prices) {
    const [min, max] = prices.map(String);
    const price = make("input", { type: "number", min, max, defaultValue: min, required: true });
    price.inputMode = "numeric";
    price.ariaLabel = `Price for ${button.label}, $${min} to $${max}`;
    element.type = "submit";
    return form(() => actions.send({ ...command, price: price.valueAsNumber }), element, price);
  }
  element.disabled = !(command || overlay || hex);
  element.onclick = () => {
    if (command) actions.send(command);
    if (overlay) actions.toggleOverlay(overlay);
    if (hex) actions.openHex(hex);
  };
  return element;
}

/** @param {Button} button */
function buttonElement(button) {
  const element = make("button", { type: "button", className: button.primary ? "primary" : "" });
  if (button.picture) element.append(drawing(button.picture));
  const words = make("span", { className: "words" }, make("b", {}, button.label));
  if (button.note) words.append(" ", make("small", {}, button.note));
  element.append(words);
  element.dataset.name = button.name ?? button.label;
  // For taps.js.
  const { command, repeats } = button;
  element.dataset.meaning = JSON.stringify([element.dataset.name, repeats || command]);
  if (command && !repeats) element.dataset.once = "true";
  if (command?.do === "play") element.dataset.move = "true";
  if (button.name) element.ariaLabel = `${button.name} ${button.note ?? ""}`.trim();
  if (button.pressed !== undefined) element.ariaPressed = String(button.pressed);
  if (button.overlay) element.dataset.overlay = button.overlay;
  if (button.key) {
    element.setAttribute("aria-keyshortcuts", button.key);
    element.title = `${element.dataset.name} (${button.key})`;
  }
  if (button.color) {
    element.classList.add("colored");
    element.style.setProperty("--color", button.color);
  }
  return element;
}

/**
 * @param {(submitter: HTMLElement | null) => void} submit
 * @param {...HTMLElement} children
 */
function form(submit, ...children) {
  const element = make("form", {}, ...children);
  element.onsubmit = (event) => {
    event.preventDefault();
    submit(event.submitter);
  };
  return element;
}

/**
 * @param {Choice} choice
 * @param {Actions} actions
 */
function selectElement({ label, options }, actions) {
  const listed = options.map((option) => new Option(option.label, "", false, option.pressed));
  const select = make("select", { ariaLabel: label }, ...listed);
  select.dataset.name = label;
  select.onchange = () => {
    const command = options[select.selectedIndex]?.command;
    if (command) actions.send(command);
  };
  return select;
}

/**
 * @param {string} label
 * @param {string} example
 * @param {Button[]} buttons
 * @param {Actions} actions
 */
function entryElement(label, example, buttons, actions) {
  const input = make("input", { placeholder: example, required: true, spellcheck: false });
  input.autocapitalize = input.autocomplete = "off";
  input.setAttribute("autocorrect", "off");
  input.dataset.name = label;
  const submitters = buttons.map((button) => buttonElement(button));
  for (const submitter of submitters) submitter.type = "submit";
  const element = form(
    (pressed) => {
      const button = buttons[submitters.indexOf(/** @type {HTMLButtonElement} */ (pressed))];
      actions.send({ ...button?.command, text: input.value });
    },
    make("label", {}, make("span", { className: "label" }, label), input),
    ...submitters,
  );
  element.className = "entry";
  return element;
}

/**
 * @param {string} title
 * @param {string[]} columns
 * @param {string[][]} rows
 */
function gridElement(title, columns, rows) {
  const head = make("tr", {}, ...columns.map((name) => make("th", { scope: "col" }, name)));
  const body = rows.map(([first = "", ...rest]) =>
    make(
      "tr",
      {},
      make("th", { scope: "row" }, first),
      ...rest.map((each) => make("td", { className: each.length > 16 ? "long" : "" }, each)),
    ),
  );
  const table = make("table", {}, make("thead", {}, head), make("tbody", {}, ...body));
  const region = { className: "scroll", tabIndex: 0, role: "region", ariaLabel: title };
  return make("div", {}, title && make("h3", {}, title), make("div", region, table));
}
