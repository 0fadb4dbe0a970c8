"""Customer service under stated policies."""

from dataclasses import dataclass
from json import dumps
from typing import Any, NamedTuple

from rlvr_generators.agents.tokens import Tokens
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import NAMES, numbered
from rlvr_verifiers.agents.base import PlannedCall
from rlvr_verifiers.agents.records import Changes

_ITEMS = {
    "kitchen": "kettle toaster blender skillet teapot",
    "outdoor": "tent hammock lantern rucksack canoe",
    "office": "chair lamp desk stapler shredder",
    "music": "ukulele metronome keyboard harmonica drum",
}
_COLOURS = ("red", "green", "blue", "black")
_WISHES = ("cancel", "return", "address", "colour")

Record = dict[str, Any]


class _Policies(NamedTuple):
    days: int
    gold_days: int | None
    final_category: str | None
    fee: int | None
    credit_above: int | None
    cancel_up_to: int | None

    def stated(self) -> list[str]:
        sentences = [
            "An order can be cancelled only while it is pending"
            + f", and only if its price is at most ${self.cancel_up_to}" * bool(self.cancel_up_to),
            f"An order can be returned only if it was delivered at most {self.days} days ago"
            + f", or {self.gold_days} for a gold customer" * bool(self.gold_days)
            + f". Items of the {self.final_category} category can never be returned" * bool(self.final_category),
            "A return refunds the price"
            + f", less ${self.fee} if the item was opened" * bool(self.fee)
            + ". The refund goes to the card"
            + f", but to store credit if the refund is over ${self.credit_above}" * bool(self.credit_above),
            "The address can be changed while an order is pending or packed",
            "The colour can be changed only while an order is pending, and only to one that is in stock",
        ]
        return [f"{sentence}." for sentence in sentences]


@dataclass(frozen=True)
class StoreOps(Task):
    """Carry out a customer's requests under a shop's policies. The final database is judged."""

    measure_name = "requests times policies"
    partial_credit = "the share of orders changed rightly, if no other is changed"
    levels = LevelTable(requests=(1, 2, 3, 3, 4, 5, 5, 6, 7, 8), exceptions=(0, 0, 1, 2, 2, 3, 4, 5, 5, 5))

    requests: int = knob("things that the customer asks for", low=1, high=12)
    exceptions: int = knob("exceptions within the policies", low=0, high=5)

    def generate(self, rng: Rng) -> Draft:
        for _ in self.attempts():
            if draft := self._attempt(rng):
                return draft
        raise AssertionError

    def _attempt(self, rng: Rng) -> Draft | None:
        tokens, policies = Tokens(rng), self._policies(rng)
        name = f"{rng.choice(NAMES)} {tokens.name()}"
        customers = {
            tokens.id("C"): {"name": name, "postcode": str(postcode), "tier": rng.choice(("gold", "standard"))}
            for postcode in rng.sample(range(1_000, 9_999), 2)
        }
        caller = rng.choice(list(customers))
        items = rng.sample([(item, kind) for kind in _ITEMS for item in _ITEMS[kind].split()], self.requests + 2)
        wishes = [rng.choice(_WISHES) for _ in items]
        stock = {item: {colour: rng.choice((0, 2, 7)) for colour in _COLOURS} for item, _ in items}
        # The namesake has ordered the same items.
        orders = {
            tokens.id("O"): _order(rng, tokens, owner, *item, wish, policies)
            for owner in customers
            for item, wish in rng.shuffled(zip(items, wishes, strict=True))
        }
        own = {order["item"]: key for key, order in orders.items() if order["customer_id"] == caller}
        plan: list[PlannedCall] = [("find_customers", {"name": name}), ("list_orders", {"customer_id": caller})]
        sentences, changes = [], {}
        for (item, _), wish in zip(items[: self.requests], wishes, strict=False):
            order, key = orders[own[item]], own[item]
            sentence, is_allowed, call, values = _request(rng, tokens, wish, order, customers[caller], stock, policies)
            sentences.append(sentence)
            plan.append(("get_order", {"order_id": key}))
            if is_allowed:
                plan.append((call, {"order_id": key} | {k: v for k, v in values.items() if k != "status"}))
                changes[key] = values
        # A refund cannot be guessed without reading the order, and with many requests, granting all must not win.
        if not any("refund" in values for values in changes.values()) or len(changes) == self.requests > 2:
            return None
        data = {
            "customers": customers,
            "orders": orders,
            "stock": stock,
            "caller": caller,
            "turns": 10 + 5 * self.requests,
        }
        return Draft(
            question=f"You serve the customers of a shop, under these policies:\n\n{numbered(policies.stated())}\n\n"
            f"{name}, of postcode {customers[caller]['postcode']}, writes:\n\n"
            + "\n".join(f"- {sentence}" for sentence in sentences)
            + "\n\nDo what the policies allow, and change nothing else. The tools do not check the policies.",
            identity=(data, sentences),
            answer=dumps(changes),
            verifier=Changes(data, plan, changes),
            measure=self.requests * (5 + self.exceptions),
        )

    def _policies(self, rng: Rng) -> _Policies:
        days = rng.between(10, 30)
        values: list[Any] = [days + rng.between(5, 30), rng.choice(list(_ITEMS)), rng.between(3, 15)]
        values += [10 * rng.between(8, 16), 10 * rng.between(12, 20)]
        chosen = rng.sample(range(5), self.exceptions)
        return _Policies(days, *(value if at in chosen else None for at, value in enumerate(values)))


def _order(rng: Rng, tokens: Tokens, owner: str, item: str, category: str, wish: str, policies: _Policies) -> Record:
    """Its status mostly suits the wish, so that the finer rules decide."""
    likely = "delivered" if wish == "return" else "pending"
    status = likely if rng.chance(0.65) else rng.choice(("pending", "packed", "shipped", "delivered"))
    order = {"customer_id": owner, "item": item, "category": category, "colour": rng.choice(_COLOURS)}
    record: Record = order | {"price": rng.between(20, 240), "status": status, "address": _address(rng, tokens)}
    if status == "delivered":
        days = rng.choice((policies.days, policies.gold_days or policies.days)) + rng.between(-8, 3)
        record |= {"days_since_delivery": days, "opened": rng.chance(0.5)}
    return record


def _request(
    rng: Rng, tokens: Tokens, wish: str, order: Record, customer: Record, stock: Record, policies: _Policies
) -> tuple[str, bool, str, Record]:
    """Its wording, whether it is allowed, the tool for it, and the order's new values."""
    item, status = order["item"], order["status"]
    if wish == "cancel":
        is_allowed = status == "pending" and order["price"] <= (policies.cancel_up_to or order["price"])
        return f"Please cancel the {item}.", is_allowed, "cancel_order", {"status": "cancelled"}
    if wish == "address":
        address = _address(rng, tokens)
        return (
            f"Send the {item} to {address} instead.",
            status in ("pending", "packed"),
            "change_address",
            {"address": address},
        )
    if wish == "colour":
        colour = rng.choice([colour for colour in _COLOURS if colour != order["colour"]])
        is_allowed = status == "pending" and stock[item][colour] > 0
        return f"I would rather have the {item} in {colour}.", is_allowed, "change_colour", {"colour": colour}
    days = (customer["tier"] == "gold" and policies.gold_days) or policies.days
    is_allowed = order.get("days_since_delivery", days + 1) <= days and order["category"] != policies.final_category
    refund = order["price"] - (policies.fee or 0) * order.get("opened", False)
    refund_to = "store_credit" if refund > (policies.credit_above or refund) else "card"
    values = {"status": "returned", "refund": refund, "refund_to": refund_to}
    return f"I want to return the {item}.", is_allowed, "return_order", values


def _address(rng: Rng, tokens: Tokens) -> str:
    return f"{rng.between(1, 199)} {tokens.name()} {rng.choice(('Road', 'Lane', 'Street'))}"
