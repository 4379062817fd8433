local RECEIVE, SHIP, AUDIT = 1, 2, 3
local max = math.max

local function apply(level, move, quantity)
  if move == RECEIVE then return level + quantity end
  if move == SHIP then return max(level - quantity, 0) end
  return level
end

function run(n)
  local moves, skus, sites = { RECEIVE, SHIP, AUDIT }, {}, { "north", "south" }
  for i = 0, 39 do skus[i + 1] = "sku-" .. 1000 + i end
  local stock = { north = {}, south = {} }
  local seed, total = 1, 0
  for _ = 1, n do
    for _ = 1, 50 do
      seed = (seed * 75 + 74) % 65537
      local site, sku = sites[seed % 2 + 1], skus[seed // 2 % 40 + 1]
      stock[site][sku] = apply(stock[site][sku] or 0, moves[seed % 3 + 1], seed % 17)
    end
    for i = 1, #skus do
      if (stock.north[skus[i]] or 0) < 5 then total = total + 1 end
    end
    for _, level in pairs(stock.south) do total = (total + level) % 1000003 end
  end
  return total
end
