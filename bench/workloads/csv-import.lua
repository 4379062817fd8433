local function strip(text) return text:match("^%s*(.-)%s*$") end

local function parse_row(line)
  local id, name, quantity, cents = line:match("([^,]*),([^,]*),([^,]*),([^,]*)")
  if strip(name) == "" then error("no name") end
  return { id = tonumber(id), name = strip(name):lower(), amount = tonumber(quantity) * tonumber(cents) }
end

function run(n)
  local names = { " Garden Hose", "Desk Lamp ", "KETTLE", " ", "Walking Boots", "Tent", "Coffee Grinder" }
  local lines = {}
  for i = 0, 299 do lines[i + 1] = i .. "," .. names[i % 7 + 1] .. "," .. i % 5 + 1 .. "," .. i * 37 % 9000 + 100 end
  local text, total = table.concat(lines, "\n"), 0
  for _ = 1, n do
    local by_name, rejected = {}, 0
    for line in text:gmatch("[^\n]+") do
      local ok, row = pcall(parse_row, line)
      if ok then by_name[row.name] = (by_name[row.name] or 0) + row.amount + row.id else rejected = rejected + 1 end
    end
    for _, amount in pairs(by_name) do total = total + amount + 1 end
    total = (total + rejected) % 1000003
  end
  return total
end
