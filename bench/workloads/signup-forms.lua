local function make_form(i)
  return {
    email = i % 11 == 0 and "user" .. i .. ".example.com" or "  User" .. i .. "@Example.com ",
    phone = i % 13 == 0 and "call me" or "(555) " .. 100 + i .. "-" .. 1000 + i * 7,
    age = 12 + i % 60,
  }
end

local function normalize(form)
  local email = form.email:match("^%s*(.-)%s*$"):lower()
  if not email:find("^[a-z0-9.]+@[a-z0-9]+%.[a-z]+$") then error("invalid email", 0) end
  local phone = form.phone:gsub("%D", "")
  if #phone ~= 10 then error("phone needs ten digits", 0) end
  if form.age < 16 then error("too young", 0) end
  return { email = email, phone = phone }
end

function run(n)
  local forms = {}
  for i = 0, 199 do forms[i + 1] = make_form(i) end
  local total = 0
  for _ = 1, n do
    for i = 1, #forms do
      local ok, value = pcall(normalize, forms[i])
      total = total + (ok and #value.email + #value.phone or #value)
    end
  end
  return total
end
