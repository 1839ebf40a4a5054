// An input block. Its entry is the typed text, an ISO date or an option's value.

import { el, icon } from "./dom.js";

let fieldsDrawn = 0;

export function drawField(block, entries) {
  const { block_id, element, label, hint, optional } = block;
  const id = `field-${++fieldsDrawn}`;
  const initial = element.initial_option?.value ?? element.initial_date ?? element.initial_value ?? "";
  const control = CONTROLS[element.type](element, entries[block_id] ?? initial, id);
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
  node.addEventListener("input", ({ target }) => {
    entries[block_id] = target.value;
    showError(node, undefined);
  });
  return node;
}

export function showError(field, error) {
  field.querySelector("[aria-describedby]").setAttribute("aria-invalid", String(Boolean(error)));
  field.querySelector(".error").replaceChildren(...(error ? [icon("warning"), error] : []));
}

const CONTROLS = {
  plain_text_input({ multiline, placeholder }, entry, id) {
    const attributes = { id, placeholder: placeholder?.text, autocomplete: "off" };
    return Object.assign(el(multiline ? "textarea" : "input", attributes), { value: entry });
  },

  datepicker(_, entry, id) {
    return el("input", { id, type: "date", value: entry });
  },

  static_select({ options, placeholder }, entry, id) {
    const nothing = el("option", { value: "" }, placeholder?.text ?? "Select an item");
    const choices = options.map(({ value, text }) => el("option", { value, selected: value === entry }, text.text));
    return el("select", { id }, nothing, choices);
  },

  radio_buttons({ options }, entry, id) {
    const choices = options.map(({ value, text, description }) => {
      const radio = el("input", { type: "radio", name: id, value, checked: value === entry });
      return el("label", {}, radio, el("span", {}, text.text, description && el("small", {}, description.text)));
    });
    return el("div", { role: "radiogroup" }, choices);
  },
};
