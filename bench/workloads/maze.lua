local function make_walls(size)
  local walls = {}
  for row = 0, size - 1 do
    local line = {}
    for col = 0, size - 1 do line[col + 1] = (row * 7 + col * 13 + row * col) % 11 == 3 end
    walls[row + 1] = line
  end
  return walls
end

local function distance_sum(walls, size, start)
  local moves = { { 0, 1 }, { 1, 0 }, { 0, -1 }, { -1, 0 } }
  local distance = {}
  for row = 1, size do
    local line = {}
    for col = 1, size do line[col] = -1 end
    distance[row] = line
  end
  distance[start][1] = 0
  local queue, head, tail = { { start, 1 } }, 1, 1
  local total = 0
  while head <= tail do
    local row, col = queue[head][1], queue[head][2]
    head = head + 1
    local here = distance[row][col]
    total = total + here
    for i = 1, #moves do
      local move = moves[i]
      local r, c = row + move[1], col + move[2]
      if r >= 1 and c >= 1 and r <= size and c <= size and not walls[r][c] and distance[r][c] < 0 then
        distance[r][c] = here + 1
        tail = tail + 1
        queue[tail] = { r, c }
      end
    end
  end
  return total
end

function run(n)
  local walls = make_walls(60)
  local total = 0
  for round = 0, n - 1 do total = total + distance_sum(walls, 60, round % 60 + 1) end
  return total
end
