"""A shop's records. The tools do as they are told, so keeping to the policies is the agent's job."""

import json
from typing import Any, Literal

from rlvr_envs.core.demonstration import ToolPlayer
from rlvr_envs.core.tool_world import StateWorld
from rlvr_envs.core.tools.schema import tool
from rlvr_envs.worlds.agents.planned import PlannedWorld
from rlvr_envs.worlds.agents.players.store import serve_customer
from rlvr_verifiers.agents.base import PlannedCall
from rlvr_verifiers.agents.records import Changes
from rlvr_verifiers.verdict import Wrong, quoted


class StoreOpsWorld(PlannedWorld[Changes], StateWorld[Changes]):
    milestones = ("customer found", "orders listed")

    def __init__(self, rules: Changes) -> None:
        super().__init__(rules)
        self.max_turns = self.data["turns"]
        self._changes: dict[str, dict[str, Any]] = {}

    def final_answer(self) -> str | None:
        return json.dumps(self._changes) if self._changes else None

    def oracle(self) -> PlannedCall:
        return super().oracle() or ("submit", {})

    def demonstrate(self, prompt: str) -> ToolPlayer:
        return serve_customer(prompt)

    @tool
    def find_customers(self, name: str) -> list[dict[str, Any]]:
        """List the customers who have a name.

        name: The full name.
        """
        customers = self.data["customers"].items()
        found = [{"customer_id": key} | each for key, each in customers if each["name"].lower() == name.strip().lower()]
        if any(each["customer_id"] == self.data["caller"] for each in found):
            self.reach("customer found")
        return found

    @tool
    def list_orders(self, customer_id: str) -> list[dict[str, Any]]:
        """List the ids and items of a customer's orders."""
        if customer_id not in self.data["customers"]:
            raise Wrong(f"There is no customer {quoted(customer_id)}.")
        if customer_id == self.data["caller"]:
            self.reach("orders listed")
        orders = self.data["orders"].items()
        return [{"order_id": key, "item": each["item"]} for key, each in orders if each["customer_id"] == customer_id]

    @tool
    def get_order(self, order_id: str) -> dict[str, Any]:
        """Show an order in full."""
        if order_id not in self.data["orders"]:
            raise Wrong(f"There is no order {quoted(order_id)}.")
        return dict(self.data["orders"][order_id] | self._changes.get(order_id, {}))

    @tool
    def get_stock(self, item: str) -> dict[str, int]:
        """Show how many of an item are in stock, by colour."""
        if item not in self.data["stock"]:
            raise Wrong(f"There is no item {quoted(item)}.")
        return dict(self.data["stock"][item])

    @tool
    def cancel_order(self, order_id: str) -> str:
        """Cancel an order. This cannot be undone."""
        return self._change(order_id, status="cancelled")

    @tool
    def return_order(self, order_id: str, refund: int, refund_to: Literal["card", "store_credit"]) -> str:
        """Take an order back. This cannot be undone.

        refund: In whole dollars.
        """
        return self._change(order_id, status="returned", refund=refund, refund_to=refund_to)

    @tool
    def change_address(self, order_id: str, address: str) -> str:
        """Set where an order is sent."""
        return self._change(order_id, address=" ".join(address.title().split()).rstrip("."))

    @tool
    def change_colour(self, order_id: str, colour: str) -> str:
        """Set the colour of an order's item."""
        return self._change(order_id, colour=colour.strip().lower())

    def _change(self, order_id: str, **values: Any) -> str:
        if (order := self.get_order(order_id))["status"] in ("cancelled", "returned"):
            raise Wrong(f"The order is {order['status']} already.")
        original = self.data["orders"][order_id]
        self._changes[order_id] = {key: value for key, value in (order | values).items() if value != original.get(key)}
        if not self._changes[order_id]:
            del self._changes[order_id]
        return "Done."
