import json
import re

from tests.generators.solving import solves


@solves("StoreOps", levels=(0, 3, 6, 9), seeds=20)
def store_ops(prompt, use):
    def stated(pattern, otherwise):
        return int(match[1]) if (match := re.search(pattern, prompt)) else otherwise

    name, postcode = re.search(r"(\w+ \w+), of postcode (\d+)", prompt).groups()
    [customer] = [each for each in json.loads(use("find_customers", name=name)) if each["postcode"] == postcode]
    orders = json.loads(use("list_orders", customer_id=customer["customer_id"]))
    days = stated(r"at most (\d+) days", 0)
    days = stated(r"or (\d+) for a gold", days) if customer["tier"] == "gold" else days
    for wish in re.findall(r"^- (.*)\.", prompt, re.MULTILINE):
        key = next(each["order_id"] for each in orders if re.search(rf"the {each['item']}\b", wish))
        order = json.loads(use("get_order", order_id=key))
        status, price = order["status"], order["price"]
        if "cancel" in wish and status == "pending" and price <= stated(r"price is at most \$(\d+)", price):
            use("cancel_order", order_id=key)
        elif "instead" in wish and status in ("pending", "packed"):
            use("change_address", order_id=key, address=re.search(r" to (.*) instead", wish)[1])
        elif "rather" in wish and status == "pending":
            if json.loads(use("get_stock", item=order["item"]))[wish.split()[-1]]:
                use("change_colour", order_id=key, colour=wish.split()[-1])
        elif "return" in wish and status == "delivered" and f"the {order['category']} category" not in prompt:
            refund = price - stated(r"less \$(\d+)", 0) * order["opened"]
            to = "store_credit" if refund > stated(r"over \$(\d+)", refund) else "card"
            if order["days_since_delivery"] <= days:
                use("return_order", order_id=key, refund=refund, refund_to=to)
    use("submit")
