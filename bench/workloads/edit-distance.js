function editDistance(from, to) {
  const cost = [];
  for (let i = 0; i <= from.length; i++) {
    const row = [];
    for (let j = 0; j <= to.length; j++) row.push(i + j);
    cost.push(row);
  }
  for (let i = 1; i <= from.length; i++) {
    for (let j = 1; j <= to.length; j++) {
      const change = cost[i - 1][j - 1] + (from[i - 1] === to[j - 1] ? 0 : 1);
      cost[i][j] = Math.min(change, cost[i - 1][j] + 1, cost[i][j - 1] + 1);
    }
  }
  return cost[from.length][to.length];
}

function run(n) {
  const names = ["stainless steel water bottle", "insulated steel travel mug", "glass water carafe with lid",
    "bamboo cutting board set", "cast iron frying pan, large"];
  let total = 0;
  for (let i = 0; i < n; i++) total += editDistance(`${names[i % 5]} ${i}`, names[Math.floor(i / 5) % 5]);
  return total;
}
