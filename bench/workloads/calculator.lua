local function apply(operator, left, right)
  if operator == "/" and right == 0 then error("division by zero", 0) end
  if operator == "+" then return left + right end
  if operator == "*" then return left * right % 10007 end
  return left // right
end

-- Evaluates strictly from left to right.
local function evaluate(text)
  local result, number, operator = 0, 0, "+"
  for i = 1, #text do
    local byte = text:byte(i)
    if byte >= 48 and byte <= 57 then
      number = number * 10 + byte - 48
    elseif byte ~= 32 then
      result = apply(operator, result, number)
      operator = text:sub(i, i)
      number = 0
    end
  end
  return apply(operator, result, number)
end

function run(n)
  local formulas = {}
  for i = 0, 99 do
    formulas[i + 1] = string.format("%d + %d * %d / %d + 1024 * %d / 7", i * 37 + 5, i * i, i % 13 + 2, i % 6, i + 3)
  end
  local total = 0
  for _ = 1, n do
    for i = 1, #formulas do
      local ok, value = pcall(evaluate, formulas[i])
      if ok then total = (total + value) % 1000003 else total = total + #value end
    end
  end
  return total
end
