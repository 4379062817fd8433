local function encode(text)
  local parts, previous, count = {}, nil, 0
  for i = 1, #text do
    local char = text:sub(i, i)
    if char == previous then
      count = count + 1
    else
      if previous then parts[#parts + 1] = count .. previous end
      previous, count = char, 1
    end
  end
  return table.concat(parts) .. count .. previous
end

function run(n)
  local letters, texts = { "a", "b", "c", "d", "e" }, {}
  for i = 0, 19 do
    local runs = {}
    for j = 0, 59 do runs[j + 1] = letters[(i + j * j) % 5 + 1]:rep(1 + (i + j) % 6) end
    texts[i + 1] = table.concat(runs)
  end
  local total = 0
  for _ = 1, n do
    for i = 1, #texts do total = (total + #encode(texts[i])) % 1000003 end
  end
  return total
end
