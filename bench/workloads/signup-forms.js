function makeForm(i) {
  return {
    email: i % 11 === 0 ? `user${i}.example.com` : `  User${i}@Example.com `,
    phone: i % 13 === 0 ? "call me" : `(555) ${100 + i}-${1000 + i * 7}`,
    age: 12 + (i % 60),
  };
}

function normalize(form) {
  const email = form.email.trim().toLowerCase();
  if (!/^[a-z0-9.]+@[a-z0-9]+\.[a-z]+$/.test(email)) throw new Error("invalid email");
  const phone = form.phone.replace(/\D/g, "");
  if (phone.length !== 10) throw new Error("phone needs ten digits");
  if (form.age < 16) throw new Error("too young");
  return { email, phone };
}

function run(n) {
  const forms = Array.from({ length: 200 }, (_, i) => makeForm(i));
  let total = 0;
  for (let round = 0; round < n; round++) {
    for (const form of forms) {
      try {
        const user = normalize(form);
        total += user.email.length + user.phone.length;
      } catch (error) {
        total += error.message.length;
      }
    }
  }
  return total;
}
