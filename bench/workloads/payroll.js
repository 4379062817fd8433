// Money is whole cents.
function shiftMinutes(shift) {
  const minutes = shift.finish - shift.start;
  return shift.night ? Math.floor((minutes * 5) / 4) : minutes;
}

function grossPay(rate, shifts) {
  let worked = 0;
  for (const shift of shifts) worked += shiftMinutes(shift);
  const overtime = worked > 2400 ? worked - 2400 : 0;
  return Math.floor((rate * (worked + (overtime >> 1))) / 60);
}

function netPay(gross, allowance) {
  const taxable = allowance ? gross - allowance : gross;
  return gross - Math.floor((taxable * 22) / 100);
}

function run(n) {
  const staff = Array.from({ length: 100 }, (_, i) => {
    const shifts = Array.from({ length: 4 + (i % 3) }, (_, day) => ({ start: 480 + day * 10, finish: 960 + (i % 90), night: (i + day) % 5 === 0 }));
    return { rate: 1500 + i * 11, allowance: i % 4 === 0 ? 5000 : null, shifts };
  });
  let total = 0;
  for (let round = 0; round < n; round++) {
    for (const person of staff) total += netPay(grossPay(person.rate, person.shifts), person.allowance);
  }
  return total % 1000003;
}
