// Input blocks, and the menus that act at once. An entry is text, a date, an option's value, an id, or a list of them.

import { button, el, icon } from "./dom.js";

let inputsDrawn = 0;
const nameOfFile = new Map();

// `desk` is the pane's: its people, and its way to upload a file.
export function drawField(block, entries, desk, changed) {
  const { block_id, element, label, hint, optional } = block;
  const control = drawInput(element, entries[block_id], desk, (entry) => {
    entries[block_id] = entry;
    showError(node, undefined);
    changed(entry);
  });
  const { id } = control;
  control.setAttribute("aria-labelledby", `${id}-label`);
  control.setAttribute("aria-describedby", `${id}-error`);
  const node = el(
    "div.field",
    { "data-block": block_id },
    el("div", {}, el("label", { id: `${id}-label`, for: id }, label.text), optional && el("small", {}, " (optional)")),
    control,
    el("p.error", { id: `${id}-error`, role: "alert" }),
    hint && el("p.quiet", {}, hint.text),
  );
  return node;
}

export function drawInput(element, entry, desk, set) {
  const id = `input-${++inputsDrawn}`;
  return Object.assign(INPUTS[element.type](element, entry ?? initial(element), set, { id, ...desk }), { id });
}

export function showError(field, error) {
  field.querySelector("[aria-describedby]").setAttribute("aria-invalid", String(Boolean(error)));
  field.querySelector(".error").replaceChildren(...(error ? [icon("warning"), error] : []));
}

function initial(element) {
  const given = Object.entries(element).find(([name]) => name.startsWith("initial_"))?.[1];
  const valueOf = (each) => each?.value ?? each;
  return Array.isArray(given) ? given.map(valueOf) : valueOf(given);
}

const INPUTS = {
  plain_text_input({ multiline, placeholder }, entry = "", set) {
    const attributes = { placeholder: placeholder?.text, autocomplete: "off", oninput: valueTo(set) };
    return Object.assign(el(multiline ? "textarea" : "input", attributes), { value: entry });
  },
  datepicker: (_, entry, set) => el("input", { type: "date", value: entry, oninput: valueTo(set) }),
  static_select: (element, entry, set) => selectOne(optionsIn(element), prompt(element, "an item"), entry, set),
  users_select: (element, entry, set, { people }) => selectOne(byName(people), prompt(element, "a person"), entry, set),
  multi_static_select: (element, entry, set) => selectSome(optionsIn(element), prompt(element, "items"), entry, set),
  multi_users_select: (element, entry, set, { people }) =>
    selectSome(byName(people), prompt(element, "people"), entry, set),

  radio_buttons({ options }, entry, set, { id }) {
    const choices = options.map((option) => tickable("radio", id, option, option.value === entry));
    return el("div.ticks", { role: "radiogroup", oninput: valueTo(set) }, choices);
  },

  checkboxes({ options }, entry = [], set, { id }) {
    const ticked = ({ currentTarget }) => set([...currentTarget.querySelectorAll(":checked")].map((box) => box.value));
    const choices = options.map((option) => tickable("checkbox", id, option, entry.includes(option.value)));
    return el("div.ticks", { role: "group", oninput: ticked }, choices);
  },

  file_input({ filetypes, max_files }, entry = [], set, { upload }) {
    const accept = filetypes?.map((type) => `.${type}`).join(",");
    const chooser = el("input", { type: "file", accept, multiple: max_files !== 1, hidden: true });
    const open = button("button", { onclick: () => chooser.click() }, "Upload a file");
    const list = new Tokens(entry, (fileId) => nameOfFile.get(fileId), set);
    chooser.addEventListener("change", async () => {
      const files = await upload([...chooser.files]);
      for (const { id, name } of files) nameOfFile.set(id, name);
      list.set([...(max_files === 1 ? [] : list.values), ...files.map((file) => file.id)]);
      chooser.value = "";
    });
    return el("div.several", { role: "group" }, list.node, open, chooser);
  },
};

function valueTo(set) {
  return ({ target }) => set(target.value);
}

function prompt({ placeholder }, what) {
  return placeholder?.text ?? `Select ${what}`;
}

function optionsIn({ options }) {
  return new Map(options.map(({ value, text }) => [value, text.text]));
}

function byName(people) {
  const active = people.filter((person) => !person.deactivated).sort((a, b) => a.name.localeCompare(b.name));
  return new Map(active.map(({ id, name }) => [id, name]));
}

function selectOne(labels, placeholder, entry, set) {
  const choices = [...labels].map(([value, label]) => el("option", { value, selected: value === entry }, label));
  return el("select", { onchange: valueTo(set) }, el("option", { value: "" }, placeholder), choices);
}

function selectSome(labels, placeholder, entry = [], set) {
  const list = new Tokens(entry, (value) => labels.get(value) ?? value, set);
  const adder = selectOne(labels, placeholder, "", (value) => {
    if (value) list.set([...new Set([...list.values, value])]);
    adder.value = "";
  });
  adder.ariaLabel = placeholder;
  return el("div.several", { role: "group" }, list.node, adder);
}

function tickable(type, name, { value, text, description }, checked) {
  const words = el("span", {}, text.text, description && el("small", {}, description.text));
  return el("label", {}, el("input", { type, name, value, checked }), words);
}

// What has been chosen so far, each with a cross to take it out.
export class Tokens {
  #labelOf;
  #changed;
  node = el("div.tokens");

  constructor(values, labelOf, changed) {
    this.#labelOf = labelOf;
    this.#changed = changed;
    this.#draw(values);
  }

  set(values) {
    this.#draw(values);
    this.#changed(values);
  }

  #draw(values) {
    this.values = values;
    this.node.replaceChildren(...values.map((value) => this.#token(value)));
  }

  #token(value) {
    const label = this.#labelOf(value);
    const remove = () => this.set(this.values.filter((other) => other !== value));
    return el("span", {}, label, button("icon", { "aria-label": `Remove ${label}`, onclick: remove }, icon("close")));
  }
}
