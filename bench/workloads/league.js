function record(table, team, scored, conceded) {
  const row = (table[team] ??= { team, points: 0, margin: 0 });
  row.margin += scored - conceded;
  row.points += scored > conceded ? 3 : scored === conceded ? 1 : 0;
}

function run(n) {
  const teams = Array.from({ length: 20 }, (_, i) => `Athletic ${i}`);
  const rank = (row) => row.points * 1000 + row.margin;
  let seed = 1;
  let total = 0;
  for (let season = 0; season < n; season++) {
    const table = {};
    for (const home of teams) {
      for (const away of teams) {
        if (home === away) continue;
        seed = (seed * 75 + 74) % 65537;
        record(table, home, seed % 5, Math.floor(seed / 5) % 4);
        record(table, away, Math.floor(seed / 5) % 4, seed % 5);
      }
    }
    const ranked = Object.values(table).sort((a, b) => rank(b) - rank(a));
    ranked.forEach((row, place) => {
      total = (total + `${place + 1}. ${row.points}`.length * row.points) % 1000003;
    });
  }
  return total;
}
