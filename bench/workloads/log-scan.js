function makeLog(size) {
  const verbs = ["GET", "POST", "PUT", "GET"];
  const pages = ["users", "orders", "cart", "search", "health"];
  const lines = Array.from({ length: size }, (_, i) => {
    const status = i % 9 === 0 ? 500 : 200;
    return `10.0.${i % 7}.${i % 251} - - [12/Mar/2026] "${verbs[i % 4]} /${pages[i % 5]}/${i}" ${status} ${(i * 37) % 900}ms`;
  });
  return lines.join("\n");
}

function run(n) {
  const log = makeLog(1000);
  let total = 0;
  for (let round = 0; round < n; round++) {
    const timeByRoute = new Map();
    for (const match of log.matchAll(/"([A-Z]+) \/([a-z]+)\/\d+" (\d+) (\d+)ms/g)) {
      const route = `${match[1]} ${match[2]} ${match[3]}`;
      timeByRoute.set(route, (timeByRoute.get(route) ?? 0) + Number(match[4]));
    }
    for (const [route, millis] of timeByRoute) total = (total + route.length * millis) % 1000003;
  }
  return total;
}
