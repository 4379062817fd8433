import { byId } from "../dom.js";
import { recall, store } from "../storage.js";

/** Follows the system until the visitor chooses otherwise. */
export function setUpTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const toggle = byId("theme");
  let choice = recall("theme");
  const isDark = () => (choice ? choice === "dark" : system.matches);
  const apply = () => {
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    toggle.ariaPressed = String(isDark());
  };
  toggle.addEventListener("click", () => {
    choice = isDark() ? "light" : "dark";
    store("theme", choice);
    apply();
  });
  system.addEventListener("change", apply);
  apply();
}
