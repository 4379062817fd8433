// What survives a reload. Each gallery entry has a draft of its own, so opening one loses nothing.

import { deserialize, type Setup, serialize } from "./setup.js";

type Key = "theme" | "current" | `draft.${string}`;

export function recall(key: Key): string | null {
  try {
    return localStorage.getItem(`vibescript.${key}`);
  } catch {
    return null;
  }
}

/** Says whether it worked: storage may be full or forbidden. */
export function store(key: Key, value: string | null): boolean {
  try {
    if (value === null) localStorage.removeItem(`vibescript.${key}`);
    else localStorage.setItem(`vibescript.${key}`, value);
    return true;
  } catch {
    return false;
  }
}

/** Drafts that storage refused, which last as long as the page. */
const unsaved = new Map<string, Setup>();

export function loadDraft(id: string): Setup | undefined {
  const stored = recall(`draft.${id}`);
  try {
    return unsaved.get(id) ?? (stored === null ? undefined : deserialize(stored));
  } catch {
    return undefined;
  }
}

export function saveDraft(id: string, setup: Setup | undefined): boolean {
  unsaved.delete(id);
  if (store(`draft.${id}`, setup ? serialize(setup) : null) || !setup) return true;
  unsaved.set(id, setup);
  return false;
}
