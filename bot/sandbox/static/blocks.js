// Draws blocks that the sandbox has already parsed into paragraphs of styled runs.

import { button, el, icon } from "./dom.js";
import { drawField, drawInput } from "./fields.js";

const TAG_OF_STYLE = { bold: "b", italic: "i", strike: "s", code: "code" };
const TAG_OF_PARAGRAPH = { text: "p", quote: "blockquote", code: "pre", bullet: "ul", ordered: "ol" };
const SAFE_LINK = /^(https?:\/\/|mailto:)/i;

// `source` is a message or a view. `desk.use` is told when one of its controls is used.
export function drawBlocks(source, desk, entries = {}) {
  const use = (control, entry) => desk.use(source.id, control, { entry, entries });
  const draw = (block) => {
    if (!block.input) return drawBlock(block, (control) => drawControl(control, desk, use));
    return drawField(block.input, entries, desk, (entry) => block.controls.forEach((live) => use(live, entry)));
  };
  return el("div.blocks", {}, source.blocks.map(draw));
}

function drawBlock({ type, body, cells, controls }, drawOne) {
  const drawnCells = cells.map((cell) => el("div", {}, cell.map(drawParagraph)));
  const drawnControls = controls.map(drawOne);
  switch (type) {
    case "divider":
      return el("hr");
    case "header":
      return el("h3", {}, body[0].items[0].map(drawRun));
    case "context":
      return el("div.context", {}, drawnCells);
    case "actions":
      return el("div.actions", {}, drawnControls);
    default: {
      const fields = cells.length > 0 && el("div.fields", {}, drawnCells);
      return el("div.section", {}, el("div", {}, body.map(drawParagraph), fields), drawnControls);
    }
  }
}

function drawParagraph({ kind, items }) {
  const isList = kind === "bullet" || kind === "ordered";
  const drawn = items.map((runs) => runs.map(drawRun));
  return el(TAG_OF_PARAGRAPH[kind], {}, isList ? drawn.map((runs) => el("li", {}, runs)) : drawn[0]);
}

function drawRun({ text, styles, url, is_mention }) {
  const styled = styles.reduce((inner, style) => el(TAG_OF_STYLE[style], {}, inner), text);
  if (is_mention) return el("span.mention", {}, styled);
  if (!SAFE_LINK.test(url ?? "")) return styled;
  return el("a", { href: url, title: url, target: "_blank", rel: "noopener noreferrer" }, styled);
}

function drawControl(control, desk, use) {
  if (control.element.type === "button") return drawButton(control, use);
  if (control.element.type === "overflow") return drawOverflow(control, use);
  const input = drawInput(control.element, undefined, desk, (entry) => use(control, entry));
  input.ariaLabel = control.label;
  return el("span.field", {}, input);
}

function drawButton(control, use) {
  const { style, url } = control.element;
  const node = button(`button.${style ?? "plain"}`, {}, control.label);
  node.addEventListener("click", async () => {
    if (SAFE_LINK.test(url ?? "")) window.open(url, "_blank", "noopener,noreferrer");
    node.classList.add("busy");
    await use(control);
    node.classList.remove("busy");
  });
  return node;
}

function drawOverflow(control, use) {
  const item = ({ text, value }) => {
    const pick = () => {
      menu.hidePopover();
      use(control, value);
    };
    return button("option", { role: "menuitem", onclick: pick }, text.text);
  };
  const menu = el("div.overflow", { role: "menu", popover: "auto" }, control.element.options.map(item));
  const opener = button("button.more", { "aria-label": "More options", "aria-haspopup": "menu" }, icon("more"));
  opener.popoverTargetElement = menu;
  opener.addEventListener("click", () => placeBy(opener.getBoundingClientRect(), menu.style));
  return el("span", {}, opener, menu);
}

function placeBy({ top, right, bottom }, style) {
  const [above, below] = bottom < innerHeight / 2 ? [`${bottom + 4}px`, "auto"] : ["auto", `${innerHeight - top + 4}px`];
  style.inset = `${above} ${document.documentElement.clientWidth - right}px ${below} auto`;
}
