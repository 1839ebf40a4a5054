// What a workspace's admin does in Slack: adding people, and deactivating them.

import { button, el, icon, identity, redraw } from "./dom.js";
import { act } from "./server.js";

export class Members {
  #name = el("input", { required: true, placeholder: "Name", "aria-label": "Name" });
  #email = el("input", { required: true, type: "email", placeholder: "E-mail", "aria-label": "E-mail" });
  #problem = el("p.error", { role: "alert" });
  #list = el("ul");
  #dialog = el(
    "dialog.dialog.members",
    { "aria-label": "Slack members" },
    el(
      "div.dialog-head",
      {},
      el("h2", {}, "Slack members"),
      button("icon", { "aria-label": "Close dialog", onclick: () => this.#dialog.close() }, icon("close")),
    ),
    el(
      "form.field",
      { onsubmit: (event) => this.#add(event) },
      this.#name,
      this.#email,
      button("button.primary", { type: "submit" }, "Add to Slack"),
      this.#problem,
    ),
    this.#list,
  );
  node = el("div", {}, button("control", { onclick: () => this.#dialog.showModal() }, "Members"), this.#dialog);

  show(people, invitee) {
    const suggested = people.some(({ email }) => email === invitee?.email) ? null : invitee;
    this.#name.defaultValue = suggested?.name ?? "";
    this.#email.defaultValue = suggested?.email ?? "";
    const listed = people.filter((person) => !person.outsider).map((person) => ({ ...person, unread: 0 }));
    redraw(this.#list, listed, () => listed.map((person) => this.#row(person)));
  }

  #row(person) {
    const toggle = () => this.#act({ action: "activate", member: person.id, active: person.deactivated });
    const label = person.deactivated ? "Reactivate" : "Deactivate";
    return el("li.option", {}, identity(person), button("button", { onclick: toggle }, label));
  }

  async #add(event) {
    event.preventDefault();
    if (await this.#act({ action: "join", name: this.#name.value, email: this.#email.value })) this.#dialog.close();
  }

  async #act(request) {
    const { warning } = await act(request);
    this.#problem.textContent = warning ?? "";
    return !warning;
  }
}
