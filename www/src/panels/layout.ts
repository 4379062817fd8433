type Piece = string | Group;

interface Group {
  open: string;
  items: Piece[][];
  close: string;
  /** Its length on one line. */
  width: number;
}

const maxDepth = 12;

/** Breaks a value's one-line display text over lines, where it is wider than `columns`. */
export function layOut(display: string, columns: number): string {
  const root: Group = { open: "", items: [[]], close: "", width: 0 };
  const stack = [root];
  for (const [token] of display.matchAll(/"(?:[^"\\]|\\.)*"|, |[^"[\]{},]+|./gs)) {
    const group = stack.at(-1) ?? root;
    if (token === "[" || token === "{") {
      const inner = { open: token, items: [[]], close: "", width: 0 };
      group.items.at(-1)?.push(inner);
      if (stack.push(inner) > maxDepth) return display;
    } else if (token === ", " && group !== root) {
      group.items.push([]);
    } else if ((token === "]" || token === "}") && group !== root) {
      group.close = token;
    } else {
      group.items.at(-1)?.push(token);
    }
    for (const open of stack) open.width += token.length;
    if (group.close) stack.pop();
  }
  return render(root.items.flat(), "", columns);
}

function render(pieces: Piece[], indent: string, columns: number): string {
  let text = "";
  for (const piece of pieces) {
    if (typeof piece === "string") {
      text += piece;
      continue;
    }
    const inner = `${indent}  `;
    const fits = indent.length + text.length + piece.width <= columns;
    const isPlainList =
      piece.open === "[" && piece.items.every((item) => item.length === 1 && typeof item[0] === "string");
    const items = piece.items.map((item) => render(item, inner, fits ? Infinity : columns));
    const body = fits ? items.join(", ") : `\n${inner}${fill(items, inner, isPlainList ? columns : 0)}\n${indent}`;
    text += piece.open + body + piece.close;
  }
  return text;
}

/** As many items on a line as fit. */
function fill(items: string[], indent: string, columns: number): string {
  const lines: string[] = [];
  for (const item of items) {
    const joined = `${lines.at(-1)}, ${item}`;
    if (lines.length > 0 && indent.length + joined.length < columns) lines[lines.length - 1] = joined;
    else lines.push(item);
  }
  return lines.join(`,\n${indent}`);
}
