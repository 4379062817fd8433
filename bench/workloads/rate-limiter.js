class Limiter {
  constructor(limit, window) {
    this.limit = limit;
    this.window = window;
    this.hits = new Map();
  }

  allow(client, tick) {
    let hits = this.hits.get(client);
    if (!hits) this.hits.set(client, (hits = []));
    while (hits.length > 0 && hits[0] <= tick - this.window) hits.shift();
    if (hits.length >= this.limit) return false;
    hits.push(tick);
    return true;
  }

  forget(client) {
    this.hits.delete(client);
  }
}

function run(n) {
  const limiter = new Limiter(8, 2000);
  let seed = 1;
  let total = 0;
  for (let tick = 0; tick < n; tick++) {
    seed = (seed * 75 + 74) % 65537;
    const client = `client-${seed % 200}`;
    if (limiter.allow(client, tick)) total = (total + tick) % 1000003;
    if (seed % 101 === 0) limiter.forget(client);
  }
  return total;
}
