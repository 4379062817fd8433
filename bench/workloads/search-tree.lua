local Node = {}
Node.__index = Node

function Node.new(key)
  return setmetatable({ key = key, count = 1, left = false, right = false }, Node)
end

function Node:insert(key)
  if key == self.key then
    self.count = self.count + 1
  elseif key < self.key then
    if self.left then self.left:insert(key) else self.left = Node.new(key) end
  else
    if self.right then self.right:insert(key) else self.right = Node.new(key) end
  end
end

function Node:each_between(low, high, visit)
  if self.left and low < self.key then self.left:each_between(low, high, visit) end
  if low <= self.key and self.key <= high then visit(self.key, self.count) end
  if self.right and self.key < high then self.right:each_between(low, high, visit) end
end

function run(n)
  local seed, total = 1, 0
  for _ = 1, n do
    local root = Node.new(500)
    for _ = 1, 600 do
      seed = (seed * 75 + 74) % 65537
      root:insert(seed % 1000)
    end
    root:each_between(100, 900, function(key, count) total = (total * 3 + key * count) % 1000003 end)
  end
  return total
end
