local function record(standings, team, scored, conceded)
  local row = standings[team]
  if not row then
    row = { team = team, points = 0, margin = 0 }
    standings[team] = row
  end
  row.margin = row.margin + scored - conceded
  row.points = row.points + (scored > conceded and 3 or scored == conceded and 1 or 0)
end

local function ranks_higher(a, b) return a.points * 1000 + a.margin > b.points * 1000 + b.margin end

function run(n)
  local teams = {}
  for i = 0, 19 do teams[i + 1] = "Athletic " .. i end
  local seed, total = 1, 0
  for _ = 1, n do
    local standings = {}
    for _, home in ipairs(teams) do
      for _, away in ipairs(teams) do
        if home ~= away then
          seed = (seed * 75 + 74) % 65537
          record(standings, home, seed % 5, seed // 5 % 4)
          record(standings, away, seed // 5 % 4, seed % 5)
        end
      end
    end
    local ranked = {}
    for _, row in pairs(standings) do ranked[#ranked + 1] = row end
    table.sort(ranked, ranks_higher)
    for place, row in ipairs(ranked) do total = (total + #(place .. ". " .. row.points) * row.points) % 1000003 end
  end
  return total
end
