class Node {
  constructor(key) {
    this.key = key;
    this.count = 1;
    this.left = null;
    this.right = null;
  }

  insert(key) {
    if (key === this.key) this.count += 1;
    else if (key < this.key) {
      if (this.left) this.left.insert(key);
      else this.left = new Node(key);
    } else if (this.right) this.right.insert(key);
    else this.right = new Node(key);
  }

  eachBetween(low, high, visit) {
    if (this.left && low < this.key) this.left.eachBetween(low, high, visit);
    if (low <= this.key && this.key <= high) visit(this.key, this.count);
    if (this.right && this.key < high) this.right.eachBetween(low, high, visit);
  }
}

function run(n) {
  let seed = 1;
  let total = 0;
  for (let round = 0; round < n; round++) {
    const root = new Node(500);
    for (let i = 0; i < 600; i++) {
      seed = (seed * 75 + 74) % 65537;
      root.insert(seed % 1000);
    }
    root.eachBetween(100, 900, (key, count) => (total = (total * 3 + key * count) % 1000003));
  }
  return total;
}
