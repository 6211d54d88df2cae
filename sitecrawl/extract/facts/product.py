"""A product's price, availability and SKU, which a shop often shows only through a script or a form."""

import re

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import make, text_of
from sitecrawl.extract.facts.linked_data import LinkedData, Thing
from sitecrawl.extract.tree import Tree

# Each name in schema.org, with the end of its name in Open Graph.
_NAMES = {
    "price": "price:amount",
    "priceCurrency": "price:currency",
    "availability": "availability",
    "sku": "retailer_item_id",
    "lowPrice": "low_price",
    "highPrice": "high_price",
}


def product_facts(tree: Tree, data: LinkedData) -> dict[str, str] | None:
    """From JSON-LD, microdata or Open Graph. None unless the page is about one product."""
    found = _in_json_ld(data) or _in_microdata(tree) or _in_open_graph(tree)
    if not found:
        return None
    # "https://schema.org/OutOfStock" becomes "out of stock".
    availability = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", found["availability"].rpartition("/")[2]).lower()
    facts = {"Price": _price_in(found), "Availability": availability, "SKU": found["sku"]}
    return {name: value for name, value in facts.items() if value}


def _in_json_ld(data: LinkedData) -> dict[str, str]:
    products = data.of_type("ProductGroup") or data.of_type("Product")
    if len({data.first([product], "name") for product in products}) != 1:
        return {}
    variants = data.parts(products[0], "hasVariant")
    offers = [offer for product in [*products, *variants] for offer in data.parts(product, "offers")]
    prices = [price for offer in offers for price in data.parts(offer, "priceSpecification")]
    things = [*products, *offers, *prices]
    return {name: data.first(things, name) for name in _NAMES} | _across_offers(offers, data)


def _in_microdata(tree: Tree) -> dict[str, str]:
    products = tree.css("[itemtype$='/Product']")
    if len(products) != 1:
        return {}
    return {name: _value_of(products[0].css_first(f"[itemprop={name}]")) for name in _NAMES}


def _in_open_graph(tree: Tree) -> dict[str, str]:
    if not tree.css_first("meta[property='og:type'][content*=product]:not([content*=group])"):
        return {}
    return {name: _value_of(tree.css_first(f"meta[property$=':{end}']")) for name, end in _NAMES.items()}


def _price_in(found: dict[str, str]) -> str:
    bounds = dict.fromkeys(filter(None, (found["lowPrice"], found["highPrice"])))
    amount = found["price"] or " to ".join(bounds)
    return f"{amount} {found['priceCurrency']}".strip() if amount else ""


def _across_offers(offers: list[Thing], data: LinkedData) -> dict[str, str]:
    """Variants give a range of prices, and the product is in stock if one of them is."""
    found = {}
    prices = {data.first([offer], "price") for offer in offers}
    numbers = [price for price in prices if price.replace(".", "", 1).isdecimal()]
    if len(numbers) > 1:
        found["price"] = f"{min(numbers, key=float)} to {max(numbers, key=float)}"
    if any(data.first([offer], "availability").endswith("InStock") for offer in offers):
        found["availability"] = "InStock"
    return found


def add_facts(root: Node, facts: dict[str, str]) -> None:
    """Appends the facts as a list, unless the content already shows them all."""
    text = text_of(root).lower()
    if any(word not in text for value in facts.values() for word in value.lower().split()):
        root.insert_child(items := make(root, "ul"), move=True)
        for name, value in facts.items():
            items.insert_child(make(root, "li", f"{name}: {value}"), move=True)


def _value_of(node: Node | None) -> str:
    return (node.attrs.sget("content") or node.attrs.sget("href") or text_of(node)).strip() if node else ""
