local Limiter = {}
Limiter.__index = Limiter

function Limiter.new(limit, window)
  return setmetatable({ limit = limit, window = window, hits = {} }, Limiter)
end

function Limiter:allow(client, tick)
  local hits = self.hits[client]
  if not hits then
    hits = {}
    self.hits[client] = hits
  end
  while #hits > 0 and hits[1] <= tick - self.window do table.remove(hits, 1) end
  if #hits >= self.limit then return false end
  hits[#hits + 1] = tick
  return true
end

function Limiter:forget(client)
  self.hits[client] = nil
end

function run(n)
  local limiter = Limiter.new(8, 2000)
  local seed, total = 1, 0
  for tick = 0, n - 1 do
    seed = (seed * 75 + 74) % 65537
    local client = "client-" .. seed % 200
    if limiter:allow(client, tick) then total = (total + tick) % 1000003 end
    if seed % 101 == 0 then limiter:forget(client) end
  end
  return total
end
