// Draws blocks that the sandbox has already parsed into paragraphs of styled runs.

import { button, el } from "./dom.js";

const TAG_OF_STYLE = { bold: "b", italic: "i", strike: "s", code: "code" };
const TAG_OF_PARAGRAPH = { text: "p", quote: "blockquote", code: "pre", bullet: "ul", ordered: "ol" };
const SAFE_LINK = /^(https?:\/\/|mailto:)/i;

export function drawBlocks(blocks, press, drawInput) {
  return el("div.blocks", {}, blocks.map((block) => (block.input ? drawInput(block.input) : drawBlock(block, press))));
}

function drawBlock({ type, body, cells, controls }, press) {
  const drawnCells = cells.map((cell) => el("div", {}, cell.map(drawParagraph)));
  const drawnButtons = controls.map((each) => drawButton(each, press));
  switch (type) {
    case "divider":
      return el("hr");
    case "header":
      return el("h3", {}, body[0].items[0].map(drawRun));
    case "context":
      return el("div.context", {}, drawnCells);
    case "actions":
      return el("div.actions", {}, drawnButtons);
    default: {
      const fields = cells.length > 0 && el("div.fields", {}, drawnCells);
      return el("div.section", {}, el("div", {}, body.map(drawParagraph), fields), drawnButtons);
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

function drawButton(pressed, press) {
  const node = button(`button.${pressed.element.style ?? "plain"}`, {}, pressed.label);
  node.addEventListener("click", async () => {
    node.classList.add("busy");
    await press(pressed);
    node.classList.remove("busy");
  });
  return node;
}
