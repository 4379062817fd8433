function multiply(left, right, size) {
  return left.map((row) => {
    const result = [];
    for (let col = 0; col < size; col++) {
      let sum = 0;
      for (let k = 0; k < size; k++) sum += row[k] * right[k][col];
      result.push(sum);
    }
    return result;
  });
}

function run(n) {
  const size = 24;
  const step = Array.from({ length: size }, (_, i) =>
    Array.from({ length: size }, (_, j) => (1 + ((i * 7 + j * 3) % 4)) / 60));
  let state = step;
  let total = 0;
  for (let round = 0; round < n; round++) {
    state = multiply(round % 8 === 0 ? step : state, step, size);
    total += Math.floor(state[round % size][0] * 100000);
  }
  return total;
}
