// The messages of one DM, which stay scrolled to the newest unless the reader has scrolled up.

import { drawBlocks } from "./blocks.js";
import { appAvatar, avatar, el, icon, redraw } from "./dom.js";

const GROUP_SECONDS = 5 * 60;
const NEAR_THE_END_PIXELS = 60;

export class Transcript {
  #press;
  #personId;
  #isFollowing = true;
  #lastScrollTop = 0;
  #rows = new Map();
  #intro = el("div.intro");
  #list = el("div", { role: "log", "aria-label": "Conversation" });
  node = el("div.transcript", { onscroll: () => this.#scrolled() }, this.#intro, this.#list);

  constructor(press) {
    this.#press = press;
    new ResizeObserver(() => this.#keepUp()).observe(this.node);
  }

  follow() {
    this.#isFollowing = true;
    this.#keepUp();
  }

  show(app, person, messages) {
    if (person.id !== this.#personId) this.#isFollowing = true;
    this.#personId = person.id;
    redraw(this.#intro, [app, person.name], () => intro(app, person));
    this.#dropRowsNotIn(messages);
    messages.forEach((message, index) => {
      const place = placeAfter(messages[index - 1], message);
      redraw(this.#row(message.id), [message, place], () => [
        place.day && el("div.day", {}, el("span", {}, place.day)),
        drawMessage(message, message.from_bot ? app : person, place, this.#press),
      ]);
    });
    this.#keepUp();
  }

  #dropRowsNotIn(messages) {
    const ids = new Set(messages.map((message) => message.id));
    for (const [id, row] of this.#rows) {
      if (ids.has(id)) continue;
      row.remove();
      this.#rows.delete(id);
    }
  }

  #row(id) {
    if (!this.#rows.has(id)) this.#rows.set(id, this.#list.appendChild(el("div")));
    return this.#rows.get(id);
  }

  #scrolled() {
    const { scrollHeight, scrollTop, clientHeight } = this.node;
    if (scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PIXELS) this.#isFollowing = true;
    else if (scrollTop < this.#lastScrollTop) this.#isFollowing = false;
    this.#lastScrollTop = scrollTop;
  }

  #keepUp() {
    if (this.#isFollowing) this.node.scrollTop = this.node.scrollHeight;
  }
}

function intro(app, person) {
  const between = `This is the start of ${person.name}’s conversation with ${app.name}.`;
  return [appAvatar(), el("h2", {}, app.name), el("p", {}, app.description), el("p.quiet", {}, between)];
}

function sentAt(message) {
  return new Date(Number(message.id) * 1000);
}

function dayOf(message) {
  if (sentAt(message).toDateString() === new Date().toDateString()) return "Today";
  return sentAt(message).toLocaleDateString([], { weekday: "long", day: "numeric", month: "long" });
}

function placeAfter(previous, message) {
  if (!previous || dayOf(previous) !== dayOf(message)) return { day: dayOf(message) };
  // An app's cards are told apart by their headings, so only a person's lines run together.
  const bothTyped = !previous.from_bot && !message.from_bot;
  return { continues: bothTyped && message.id - previous.id < GROUP_SECONDS };
}

function drawMessage(message, author, { continues }, press) {
  const blocks = drawBlocks(message.blocks, (pressed) => press(message.id, pressed));
  if (message.edited) ([...blocks.querySelectorAll("p")].at(-1) ?? blocks).append(el("small.edited", {}, " (edited)"));
  return el(
    `article.message${message.ephemeral ? ".ephemeral" : ""}`,
    { "aria-label": `From ${author.name}` },
    message.ephemeral && [icon("eye"), el("small.private", {}, "Only visible to you")],
    !continues && [message.from_bot ? appAvatar() : avatar(author), byline(message, author)],
    blocks,
    message.files.map((name) => el("div.file", {}, icon("file"), name)),
  );
}

function byline(message, author) {
  const time = sentAt(message).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
  return el(
    "div.byline",
    {},
    el("strong", {}, author.name),
    message.from_bot && el("span.badge", {}, "APP"),
    el("time", { datetime: sentAt(message).toISOString() }, time),
  );
}
