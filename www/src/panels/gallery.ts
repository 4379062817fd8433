import { button, byId, element } from "../dom.js";
import { type Entry, gallery, sharedEntry } from "../gallery.js";
import { loadDraft } from "../storage.js";

/** The list of examples: a column of buttons on a wide screen, and a menu on a narrow one. */
export class GalleryPanel {
  readonly #menu = byId<HTMLSelectElement>("gallery-menu");
  readonly #items = new Map<Entry, { link: HTMLElement; option: HTMLOptionElement }>();

  constructor(open: (entry: Entry) => void) {
    for (const [label, entries] of Object.entries(gallery)) {
      const list = element("ul");
      const options = element("optgroup", { label });
      for (const entry of entries) {
        const link = button("", () => open(entry), entry.title);
        const option = element("option", { value: entry.id }, entry.title);
        list.append(element("li", {}, link));
        options.append(option);
        this.#items.set(entry, { link, option });
      }
      byId("gallery").append(element("h2", {}, label), list);
      this.#menu.append(options);
    }
    this.#menu.addEventListener("change", () => {
      for (const [entry, { option }] of this.#items) if (option.selected) return open(entry);
    });
  }

  show(current: Entry): void {
    for (const [entry, { link, option }] of this.#items) {
      const hasDraft = loadDraft(entry.id) !== undefined;
      link.ariaCurrent = String(entry === current);
      link.classList.toggle("edited", hasDraft);
      option.selected = entry === current;
      link.hidden = option.hidden = entry === sharedEntry && entry !== current && !hasDraft;
    }
  }
}
