-- Money is whole cents, and a time is seconds since the epoch.
local DAY = 86400

local function due_date(issued, terms)
  local due = issued + terms * DAY
  local date = os.date("!*t", due)
  while date.wday == 7 or date.wday == 1 do
    due = due + DAY
    date = os.date("!*t", due)
  end
  return due, date
end

local function late_fee(amount, days_late)
  if days_late <= 0 then return 0 end
  return amount * days_late // 1000 + 250
end

function run(n)
  local opening, today = 1767225600, 1790812800
  local owed, checksum = 0, 0
  for i = 0, n - 1 do
    local due, date = due_date(opening + i % 365 * DAY, 14 + i % 3 * 15)
    local amount = (1000 + i * 37 % 9000) * (i % 4 + 1)
    owed = owed + amount + late_fee(amount, (today - due) // DAY)
    checksum = checksum + date.month * date.day
  end
  return owed % 1000003 + checksum
end
