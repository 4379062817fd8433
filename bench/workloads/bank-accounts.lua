local Account = {}
Account.__index = Account

function Account.new(balance)
  return setmetatable({ balance = balance, operations = 0 }, Account)
end

function Account:deposit(amount)
  self.balance = self.balance + amount
  self.operations = self.operations + 1
end

function Account:withdraw(amount)
  if amount > self.balance then return false end
  self.balance = self.balance - amount
  self.operations = self.operations + 1
  return true
end

function Account:score()
  return self.balance * 3 + self.operations
end

local Bank = {}
Bank.__index = Bank

function Bank.new(size)
  local accounts = {}
  for i = 0, size - 1 do accounts[i + 1] = Account.new(100 + i * 7) end
  return setmetatable({ accounts = accounts }, Bank)
end

function Bank:transfer(from, to, amount)
  if self.accounts[from]:withdraw(amount) then self.accounts[to]:deposit(amount) end
end

function Bank:each_above(floor, visit)
  local accounts = self.accounts
  for i = 1, #accounts do
    local account = accounts[i]
    if account.balance > floor then visit(account) end
  end
end

function run(n)
  local bank = Bank.new(64)
  local seed, total = 1, 0
  for _ = 1, n do
    for _ = 1, 100 do
      seed = (seed * 75 + 74) % 65537
      bank:transfer(seed % 64 + 1, seed // 64 % 64 + 1, seed % 97)
    end
    bank:each_above(200, function(account) total = (total + account:score()) % 1000003 end)
  end
  return total
end
