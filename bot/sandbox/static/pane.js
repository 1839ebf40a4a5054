// One person's view of the app: who they are, the two tabs, and whatever dialog is open.

import { drawBlocks } from "./blocks.js";
import { Composer } from "./composer.js";
import { Modal, confirmDialog } from "./dialogs.js";
import { appAvatar, button, el, icon, redraw } from "./dom.js";
import { Picker } from "./picker.js";
import { Transcript } from "./transcript.js";

export class Pane {
  #post;
  #state;
  #person;
  #tab = "messages";
  #picker;
  #transcript = new Transcript((source, pressed) => this.#press(source, pressed));
  #composer = new Composer((text) => this.#send(text));
  #modal = new Modal((request) => this.#act(request), (source, pressed) => this.#press(source, pressed));
  #appName = el("div.app-name");
  #warning = el("div.warning", { role: "alert" });
  #confirmation = el("div.overlay");
  #panels = {
    messages: el("div.panel", { role: "tabpanel", "aria-label": "Messages" }),
    home: el("div.panel.home", { role: "tabpanel", "aria-label": "Home" }),
  };
  #tabs = { messages: this.#tabButton("messages", "Messages"), home: this.#tabButton("home", "Home") };
  #conversation;

  constructor(post, choosePerson) {
    this.#post = post;
    this.#picker = new Picker(choosePerson);
    this.#panels.messages.append(this.#transcript.node, this.#composer.node);
    const tabs = el("div.tabs", { role: "tablist" }, Object.values(this.#tabs));
    const bar = el("div.app-bar", {}, this.#appName, tabs);
    this.#conversation = el("div.conversation", {}, bar, Object.values(this.#panels));
    const stage = el("div.stage", {}, this.#conversation, this.#modal.node, this.#confirmation, this.#warning);
    this.node = el("section.pane", {}, this.#picker.node, stage);
  }

  show(state, personId) {
    const isSomebodyElse = personId !== this.#person?.id;
    this.#state = state;
    this.#person = state.people.find((person) => person.id === personId);
    if (isSomebodyElse) this.#startAfresh();
    this.#draw();
  }

  #startAfresh() {
    this.#tab = "messages";
    this.#warning.replaceChildren();
    this.#confirmation.replaceChildren();
    // Nobody asked for this event, so an app that is still starting is no cause for a warning.
    this.#post({ user: this.#person.id, action: "open", tab: this.#tab });
  }

  #draw() {
    const { app, people, screens } = this.#state;
    const person = this.#person;
    const screen = screens[person.id];
    this.node.setAttribute("aria-label", person.name);
    redraw(this.#appName, app.name, () => [appAvatar(), el("strong", {}, app.name), el("span.badge", {}, "APP")]);
    this.#drawTabs();
    this.#picker.show(people, person, this.#state.shown);
    this.#composer.show(app, person);
    this.#transcript.show(app, person, screen.messages);
    redraw(this.#panels.home, screen.home, () => this.#home(screen.home));
    this.#conversation.inert = Boolean(screen.modal) || this.#confirmation.hasChildNodes();
    this.#modal.show(screen.modal);
    if (person.unread && this.#tab === "messages") this.#post({ user: person.id, action: "read" });
  }

  #tabButton(name, label) {
    const open = () => {
      this.#tab = name;
      this.#draw();
      this.#act({ action: "open", tab: name });
    };
    return button("tab", { role: "tab", onclick: open }, label);
  }

  #drawTabs() {
    for (const [name, tab] of Object.entries(this.#tabs)) {
      tab.setAttribute("aria-selected", String(name === this.#tab));
      this.#panels[name].hidden = name !== this.#tab;
    }
    this.#tabs.home.hidden = !this.#state.app.has_home;
    this.#tabs.messages.classList.toggle("has-news", this.#tab !== "messages" && this.#person.unread > 0);
  }

  #home(view) {
    if (!view) return el("p.nothing", {}, "Nothing here yet.");
    return drawBlocks(view.blocks, (pressed) => this.#press(view.id, pressed));
  }

  async #act(request) {
    this.#warning.replaceChildren();
    const result = await this.#post({ user: this.#person.id, ...request });
    if (result.warning) this.#warn(result.warning);
    return result;
  }

  #send(text) {
    this.#transcript.follow();
    return this.#act({ action: "send", text });
  }

  async #press(source, { block_id, element }) {
    if (element.confirm && !(await this.#confirm(element.confirm))) return;
    await this.#act({ action: "click", source, block_id, action_id: element.action_id });
  }

  async #confirm(question) {
    const answer = confirmDialog(this.#confirmation, question);
    this.#draw();
    const isYes = await answer;
    this.#draw();
    return isYes;
  }

  #warn(text) {
    const dismiss = { "aria-label": "Dismiss", onclick: () => this.#warning.replaceChildren() };
    this.#warning.replaceChildren(icon("warning"), el("span", {}, text), button("icon", dismiss, icon("close")));
  }
}
