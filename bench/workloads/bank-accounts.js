class Account {
  constructor(balance) {
    this.balance = balance;
    this.operations = 0;
  }

  deposit(amount) {
    this.balance += amount;
    this.operations += 1;
  }

  withdraw(amount) {
    if (amount > this.balance) return false;
    this.balance -= amount;
    this.operations += 1;
    return true;
  }

  score() {
    return this.balance * 3 + this.operations;
  }
}

class Bank {
  constructor(size) {
    this.accounts = Array.from({ length: size }, (_, i) => new Account(100 + i * 7));
  }

  transfer(from, to, amount) {
    if (this.accounts[from].withdraw(amount)) this.accounts[to].deposit(amount);
  }

  eachAbove(floor, visit) {
    for (const account of this.accounts) if (account.balance > floor) visit(account);
  }
}

function run(n) {
  const bank = new Bank(64);
  let seed = 1;
  let total = 0;
  for (let round = 0; round < n; round++) {
    for (let i = 0; i < 100; i++) {
      seed = (seed * 75 + 74) % 65537;
      bank.transfer(seed % 64, (seed >> 6) % 64, seed % 97);
    }
    bank.eachAbove(200, (account) => (total = (total + account.score()) % 1000003));
  }
  return total;
}
