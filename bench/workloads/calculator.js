function apply(operator, left, right) {
  if (operator === "/" && right === 0) throw new Error("division by zero");
  switch (operator) {
    case "+":
      return left + right;
    case "*":
      return (left * right) % 10007;
    default:
      return Math.floor(left / right);
  }
}

// Evaluates strictly from left to right.
function evaluate(text) {
  let result = 0;
  let number = 0;
  let operator = "+";
  for (let i = 0; i < text.length; i++) {
    const char = text[i];
    if (char >= "0" && char <= "9") {
      number = number * 10 + char.charCodeAt(0) - 48;
    } else if (char !== " ") {
      result = apply(operator, result, number);
      operator = char;
      number = 0;
    }
  }
  return apply(operator, result, number);
}

function run(n) {
  const formulas = Array.from({ length: 100 }, (_, i) => `${i * 37 + 5} + ${i * i} * ${(i % 13) + 2} / ${i % 6} + 1024 * ${i + 3} / 7`);
  let total = 0;
  for (let round = 0; round < n; round++) {
    for (const formula of formulas) {
      try {
        total = (total + evaluate(formula)) % 1000003;
      } catch (error) {
        total += error.message.length;
      }
    }
  }
  return total;
}
