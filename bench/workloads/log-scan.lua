local function make_log(size)
  local verbs = { "GET", "POST", "PUT", "GET" }
  local pages = { "users", "orders", "cart", "search", "health" }
  local lines = {}
  for i = 0, size - 1 do
    local status = i % 9 == 0 and 500 or 200
    lines[i + 1] = string.format('10.0.%d.%d - - [12/Mar/2026] "%s /%s/%d" %d %dms',
      i % 7, i % 251, verbs[i % 4 + 1], pages[i % 5 + 1], i, status, i * 37 % 900)
  end
  return table.concat(lines, "\n")
end

function run(n)
  local log = make_log(1000)
  local total = 0
  for _ = 1, n do
    local time_by_route = {}
    for verb, page, status, millis in log:gmatch('"([A-Z]+) /([a-z]+)/%d+" (%d+) (%d+)ms') do
      local route = verb .. " " .. page .. " " .. status
      time_by_route[route] = (time_by_route[route] or 0) + tonumber(millis)
    end
    for route, millis in pairs(time_by_route) do total = (total + #route * millis) % 1000003 end
  end
  return total
end
