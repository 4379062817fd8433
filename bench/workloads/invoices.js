// Money is whole cents, and every date is in UTC.
const DAY = 86400000;

function dueDate(issued, terms) {
  let due = new Date(issued.getTime() + terms * DAY);
  while (due.getUTCDay() === 6 || due.getUTCDay() === 0) due = new Date(due.getTime() + DAY);
  return due;
}

function lateFee(amount, daysLate) {
  if (daysLate <= 0) return 0;
  return Math.floor((amount * daysLate) / 1000) + 250;
}

function run(n) {
  const opening = Date.UTC(2026, 0, 1);
  const today = Date.UTC(2026, 9, 1);
  let owed = 0;
  let checksum = 0;
  for (let i = 0; i < n; i++) {
    const due = dueDate(new Date(opening + (i % 365) * DAY), 14 + (i % 3) * 15);
    const amount = (1000 + ((i * 37) % 9000)) * ((i % 4) + 1);
    owed += amount + lateFee(amount, Math.floor((today - due.getTime()) / DAY));
    checksum += (due.getUTCMonth() + 1) * due.getUTCDate();
  }
  return (owed % 1000003) + checksum;
}
