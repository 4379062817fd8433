function parseRow(line) {
  const [id, name, quantity, cents] = line.split(",");
  if (name.trim() === "") throw new Error("no name");
  return { id: Number(id), name: name.trim().toLowerCase(), amount: Number(quantity) * Number(cents) };
}

function run(n) {
  const names = [" Garden Hose", "Desk Lamp ", "KETTLE", " ", "Walking Boots", "Tent", "Coffee Grinder"];
  const lineFor = (_, i) => `${i},${names[i % 7]},${(i % 5) + 1},${((i * 37) % 9000) + 100}`;
  const text = Array.from({ length: 300 }, lineFor).join("\n");
  let total = 0;
  for (let round = 0; round < n; round++) {
    const byName = new Map();
    let rejected = 0;
    for (const line of text.split("\n")) {
      try {
        const row = parseRow(line);
        byName.set(row.name, (byName.get(row.name) ?? 0) + row.amount + row.id);
      } catch {
        rejected++;
      }
    }
    for (const amount of byName.values()) total += amount;
    total = (total + byName.size + rejected) % 1000003;
  }
  return total;
}
