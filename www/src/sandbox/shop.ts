// The demo capability. "Copy as JavaScript" hands out this very text, so it must need no type annotations.

import { CapabilityError, capability, Money } from "vibescript-sandbox/lazy";

const orders = [
  { id: 1041, customer: "Ada", total: Money.parse("84.00 USD"), days_late: 0 },
  { id: 1042, customer: "Grace", total: Money.parse("129.50 USD"), days_late: 9 },
  { id: 1043, customer: "Linus", total: Money.parse("42.00 USD"), days_late: 2 },
  { id: 1044, customer: "Yukihiro", total: Money.parse("310.00 USD"), days_late: 4 },
];

export const shop = {
  orders: capability(async () => orders, {
    signature: "() -> array<{ id: int, customer: string, total: money, days_late: int }>",
    description: "Lists this week's orders.",
  }),
  email: capability(async () => true, {
    signature: "(customer: string, text: string) -> bool",
    description: "Writes to a customer.",
  }),
  refund: capability(
    async (id) => {
      if (!orders.some((order) => order.id === id)) throw new CapabilityError(`there is no order ${id}`);
      return `RF-${id}`;
    },
    {
      signature: "(id: int, amount: money) -> string",
      description: "Refunds part of an order once a person approves, and gives a receipt number.",
      permission: "ask",
    },
  ),
};
