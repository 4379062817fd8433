// A link is `#share=` and the stored set-up, deflated, in base64url. No server ever sees a fragment.

import { deserialize, NewerFormatError, type Setup, serialize } from "./setup.js";

const prefix = "#share=";

/** A short link can inflate a thousandfold. */
const maxBytes = 2 << 20;

export function isShareLink(hash: string): boolean {
  return hash.startsWith(prefix);
}

export async function toFragment(setup: Setup): Promise<string> {
  const stored = new Blob([serialize(setup)]);
  if (stored.size > maxBytes) throw new Error("This script and its input are too large for a link.");
  const deflated = await new Response(stored.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(deflated), (byte) => String.fromCharCode(byte)).join(""));
  return prefix + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function fromFragment(hash: string): Promise<Setup> {
  try {
    const base64 = hash.slice(prefix.length).replaceAll("-", "+").replaceAll("_", "/");
    return deserialize(await inflate(Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))));
  } catch (error) {
    if (error instanceof NewerFormatError) throw new Error("This link was made by a newer playground.");
    if (error instanceof RangeError) throw new Error("This link holds more than the playground can open.");
    throw new Error("This link is damaged. Perhaps only part of it was copied.");
  }
}

async function inflate(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks: BlobPart[] = [];
  let size = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    size += chunk.value.length;
    if (size > maxBytes) throw new RangeError("too large");
    chunks.push(chunk.value);
  }
  return new Blob(chunks).text();
}
