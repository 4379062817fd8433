/** Groups digits without `Intl`, whose first use costs more than starting the interpreter. */
export function formatCount(count: number): string {
  return count === Infinity ? "unlimited" : String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function formatBytes(bytes: number): string {
  if (bytes === Infinity) return "unlimited";
  const units = ["B", "KiB", "MiB", "GiB"];
  const power = Math.max(
    0,
    units.findLastIndex((_, index) => bytes >= 1024 ** index),
  );
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`;
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function indent(text: string): string {
  return text.replace(/^(?=.)/gm, "    ");
}

/** Indented lines with their columns aligned. */
export function table(rows: string[][]): string {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const line = (row: string[]) => row.map((cell, column) => cell.padEnd(width(column))).join("  ");
  return rows.map((row) => `  ${line(row).trimEnd()}\n`).join("");
}
