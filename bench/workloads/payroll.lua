-- Money is whole cents.
local function shift_minutes(shift)
  local minutes = shift.finish - shift.start
  return shift.night and minutes * 5 // 4 or minutes
end

local function gross_pay(rate, shifts)
  local worked = 0
  for i = 1, #shifts do worked = worked + shift_minutes(shifts[i]) end
  local overtime = worked > 2400 and worked - 2400 or 0
  return rate * (worked + overtime // 2) // 60
end

local function net_pay(gross, allowance)
  local taxable = allowance and gross - allowance or gross
  return gross - taxable * 22 // 100
end

function run(n)
  local staff = {}
  for i = 0, 99 do
    local shifts = {}
    for day = 0, 3 + i % 3 do
      shifts[day + 1] = { start = 480 + day * 10, finish = 960 + i % 90, night = (i + day) % 5 == 0 }
    end
    staff[i + 1] = { rate = 1500 + i * 11, allowance = i % 4 == 0 and 5000 or nil, shifts = shifts }
  end
  local total = 0
  for _ = 1, n do
    for i = 1, #staff do
      local person = staff[i]
      total = total + net_pay(gross_pay(person.rate, person.shifts), person.allowance)
    end
  end
  return total % 1000003
end
