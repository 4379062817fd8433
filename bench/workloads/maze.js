function makeWalls(size) {
  return Array.from({ length: size }, (_, row) =>
    Array.from({ length: size }, (_, col) => (row * 7 + col * 13 + row * col) % 11 === 3),
  );
}

function distanceSum(walls, size, start) {
  const moves = [[0, 1], [1, 0], [0, -1], [-1, 0]];
  const distance = walls.map((row) => row.map(() => -1));
  distance[start][0] = 0;
  const queue = [[start, 0]];
  let total = 0;
  while (queue.length > 0) {
    const cell = queue.shift();
    const row = cell[0], col = cell[1];
    const here = distance[row][col];
    total += here;
    for (const move of moves) {
      const r = row + move[0];
      const c = col + move[1];
      if (r < 0 || c < 0 || r >= size || c >= size) continue;
      if (walls[r][c] || distance[r][c] >= 0) continue;
      distance[r][c] = here + 1;
      queue.push([r, c]);
    }
  }
  return total;
}

function run(n) {
  const walls = makeWalls(60);
  let total = 0;
  for (let round = 0; round < n; round++) total += distanceSum(walls, 60, round % 60);
  return total;
}
