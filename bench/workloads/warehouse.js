const Move = { Receive: 0, Ship: 1, Audit: 2 };

function apply(level, move, quantity) {
  switch (move) {
    case Move.Receive: return level + quantity;
    case Move.Ship: return Math.max(level - quantity, 0);
    default: return level;
  }
}

function run(n) {
  const moves = [Move.Receive, Move.Ship, Move.Audit];
  const skus = Array.from({ length: 40 }, (_, i) => `sku-${1000 + i}`);
  const stock = { north: {}, south: {} };
  const sites = ["north", "south"];
  let seed = 1;
  let total = 0;
  for (let round = 0; round < n; round++) {
    for (let i = 0; i < 50; i++) {
      seed = (seed * 75 + 74) % 65537;
      const site = sites[seed % 2];
      const sku = skus[(seed >> 1) % 40];
      stock[site][sku] = apply(stock[site][sku] ?? 0, moves[seed % 3], seed % 17);
    }
    for (const sku of skus) if ((stock.north[sku] ?? 0) < 5) total++;
    for (const level of Object.values(stock.south)) total = (total + level) % 1000003;
  }
  return total;
}
