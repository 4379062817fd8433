local function multiply(left, right, size)
  local product = {}
  for i = 1, size do
    local row, result = left[i], {}
    for col = 1, size do
      local sum = 0.0
      for k = 1, size do sum = sum + row[k] * right[k][col] end
      result[col] = sum
    end
    product[i] = result
  end
  return product
end

function run(n)
  local size, step = 24, {}
  for i = 0, size - 1 do
    step[i + 1] = {}
    for j = 0, size - 1 do step[i + 1][j + 1] = (1 + (i * 7 + j * 3) % 4) / 60 end
  end
  local state, total = step, 0
  for round = 0, n - 1 do
    state = multiply(round % 8 == 0 and step or state, step, size)
    total = total + math.floor(state[round % size + 1][1] * 100000.0)
  end
  return total
end
