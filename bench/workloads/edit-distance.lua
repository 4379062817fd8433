local min = math.min

local function edit_distance(source, target)
  local from, to = { source:byte(1, -1) }, { target:byte(1, -1) }
  local cost = {}
  for i = 0, #from do
    local row = {}
    for j = 0, #to do row[j + 1] = i + j end
    cost[i + 1] = row
  end
  for i = 1, #from do
    for j = 1, #to do
      local change = cost[i][j] + (from[i] == to[j] and 0 or 1)
      cost[i + 1][j + 1] = min(change, cost[i][j + 1] + 1, cost[i + 1][j] + 1)
    end
  end
  return cost[#from + 1][#to + 1]
end

function run(n)
  local names = { "stainless steel water bottle", "insulated steel travel mug", "glass water carafe with lid",
    "bamboo cutting board set", "cast iron frying pan, large" }
  local total = 0
  for i = 0, n - 1 do total = total + edit_distance(names[i % 5 + 1] .. " " .. i, names[i // 5 % 5 + 1]) end
  return total
end
