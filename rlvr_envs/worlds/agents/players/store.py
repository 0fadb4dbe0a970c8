"""The player of StoreOps. It reads the policies from the prompt, and each order and stock before it acts."""

import json
import re
from typing import Any

from rlvr_envs.core.demonstration import ToolPlayer
from rlvr_verifiers.agents.base import PlannedCall

Record = dict[str, Any]
Decision = tuple[str, PlannedCall | None]
"""The reasoning, and the call if the policies allow one."""


def serve_customer(prompt: str) -> ToolPlayer:
    [(name, postcode)] = re.findall(r"(?m)^(.*), of postcode (\d+), writes:", prompt)
    shown = yield f"I need the orders of {name}, so I look the customer up first.", "find_customers", {"name": name}
    [customer] = [each for each in json.loads(shown) if each["postcode"] == postcode]
    key, tier = customer["customer_id"], customer["tier"]
    learnt = f"The one with the postcode {postcode} is {key}, a {tier} customer."
    orders = json.loads((yield f"{learnt} I need the ids of their orders.", "list_orders", {"customer_id": key}))
    learnt = "I take the requests in turn."
    for wish in re.findall(r"(?m)^- (.*)\.$", prompt.partition("Do what the policies allow")[0]):
        [(key, item)] = [
            (each["order_id"], each["item"]) for each in orders if re.search(rf"the {each['item']}\b", wish)
        ]
        reasoning = f'{learnt} Next is "{wish}." The {item} is order {key}, and its details decide what is allowed.'
        order = json.loads((yield reasoning, "get_order", {"order_id": key}))
        if wish.startswith("Please cancel"):
            learnt, call = _cancelling(prompt, order)
        elif wish.startswith("Send"):
            learnt, call = _readdressing(order, wish.partition(" to ")[2].removesuffix(" instead"))
        elif wish.startswith("I want to return"):
            learnt, call = _returning(prompt, order, tier)
        elif order["status"] != "pending":
            learnt, call = f"The order is {order['status']}, not pending, so its colour cannot be changed.", None
        else:
            colour = wish.split()[-1]
            reasoning = f"The order is pending, so its colour can be changed if {colour} is in stock."
            stock = json.loads((yield reasoning, "get_stock", {"item": item}))
            learnt, call = _recolouring(colour, stock[colour])
        if call:
            yield learnt, call[0], {"order_id": key} | call[1]
            learnt = f"The {item} is dealt with."
    yield f"{learnt} No request is left.", "submit", {}


def _stated(pattern: str, prompt: str) -> int | None:
    """A number in an exception to the policies, if this shop has that exception."""
    found = re.search(pattern, prompt)
    return int(found[1]) if found else None


def _cancelling(prompt: str, order: Record) -> Decision:
    if order["status"] != "pending":
        return f"The order is {order['status']}, not pending, so it cannot be cancelled.", None
    limit, price = _stated(r"price is at most \$(\d+)", prompt), order["price"]
    if limit and price > limit:
        return f"Its price of ${price} is over ${limit}, so it cannot be cancelled.", None
    within = f", and its price of ${price} is at most ${limit}" if limit else ""
    return f"The order is pending{within}, so it can be cancelled.", ("cancel_order", {})


def _readdressing(order: Record, address: str) -> Decision:
    if order["status"] not in ("pending", "packed"):
        return f"The order is {order['status']}, neither pending nor packed, so its address cannot be changed.", None
    return f"The order is {order['status']}, so its address can be changed.", ("change_address", {"address": address})


def _recolouring(colour: str, in_stock: int) -> Decision:
    if not in_stock:
        return f"There is none in {colour}, so the colour cannot be changed.", None
    return f"There are {in_stock} in {colour}, so the colour can be changed.", ("change_colour", {"colour": colour})


def _returning(prompt: str, order: Record, tier: str) -> Decision:
    if order["status"] != "delivered":
        return f"The order is {order['status']}, not delivered, so it cannot be returned.", None
    if f"Items of the {order['category']} category can never" in prompt:
        return f"It is of the {order['category']} category, which can never be returned.", None
    gold_days = _stated(r"or (\d+) for a gold", prompt) if tier == "gold" else None
    days, allowed = order["days_since_delivery"], gold_days or _stated(r"at most (\d+) days", prompt)
    age = f"It was delivered {days} days ago, and this customer has {allowed} days"
    if days > allowed:
        return f"{age}, so it cannot be returned.", None
    sentences, refund, refund_to = [f"{age}, so it can be returned."], order["price"], "card"
    if order["opened"] and (fee := _stated(r"less \$(\d+)", prompt)):
        refund -= fee
        sentences.append(f"It was opened, so the refund is {order['price']} - {fee} = ${refund}.")
    else:
        sentences.append(f"No fee applies, so the refund is the price, ${refund}.")
    limit = _stated(r"refund is over \$(\d+)", prompt)
    if limit and refund > limit:
        refund_to = "store_credit"
        sentences.append(f"That is over ${limit}, so it goes to store credit.")
    else:
        sentences.append(f"That is not over ${limit}, so it goes to the card." if limit else "It goes to the card.")
    return " ".join(sentences), ("return_order", {"refund": refund, "refund_to": refund_to})
