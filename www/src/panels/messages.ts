import { byId } from "../dom.js";

let timer: ReturnType<typeof setTimeout> | undefined;

export function toast(text: string): void {
  const box = byId("toast");
  box.textContent = text;
  clearTimeout(timer);
  timer = setTimeout(() => box.replaceChildren(), 2000 + 50 * text.length);
}

/** Browsers refuse the clipboard on plain HTTP and in frames; the text is then offered in a dialog. */
export async function copy(text: string, confirmation: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast(confirmation);
  } catch {
    const field = byId<HTMLTextAreaElement>("copy-text");
    field.value = text;
    byId<HTMLDialogElement>("copy-dialog").showModal();
    field.select();
  }
}
