function encode(text) {
  let encoded = "";
  let previous = null;
  let count = 0;
  for (const char of text) {
    if (char === previous) count++;
    else {
      if (previous) encoded += `${count}${previous}`;
      previous = char;
      count = 1;
    }
  }
  return encoded + `${count}${previous}`;
}

function run(n) {
  const letters = ["a", "b", "c", "d", "e"];
  const texts = Array.from({ length: 20 }, (_, i) =>
    Array.from({ length: 60 }, (_, j) => letters[(i + j * j) % 5].repeat(1 + ((i + j) % 6))).join(""));
  let total = 0;
  for (let round = 0; round < n; round++) for (const text of texts) total = (total + encode(text).length) % 1000003;
  return total;
}
