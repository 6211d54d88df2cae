"""A product's price, availability and SKU, which a shop often shows only through a script or a form."""

import re

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import make, text_of
from sitecrawl.extract.facts.linked_data import LinkedData, Thing
from sitecrawl.extract.tree import Tree

# Each name in schema.org, with the end of its name in Open Graph.
_NAMES = {"price": "price:amount", "priceCurrency": "price:currency", "availability": "availability"}
_NAMES |= {"sku": "retailer_item_id", "lowPrice": "low_price", "highPrice": "high_price"}


def product_facts(tree: Tree, data: LinkedData) -> dict[str, str] | None:
    """From JSON-LD, microdata or Open Graph. None unless the page is about one product."""
    products = data.of_type("ProductGroup") or data.of_type("Product")
    items = tree.css("[itemtype$='/Product']")
    if len({data.first([product], "name") for product in products}) == 1:
        offers = [
            offer
            for product in [*products, *data.parts(products[0], "hasVariant")]
            for offer in data.parts(product, "offers")
        ]
        things = [*products, *offers, *(part for offer in offers for part in data.parts(offer, "priceSpecification"))]
        found = {name: data.first(things, name) for name in _NAMES} | _of_all(offers, data)
    elif len(items) == 1:
        found = {name: _value_of(items[0].css_first(f"[itemprop={name}]")) for name in _NAMES}
    elif tree.css_first("meta[property='og:type'][content*=product]:not([content*=group])"):
        found = {name: _value_of(tree.css_first(f"meta[property$=':{end}']")) for name, end in _NAMES.items()}
    else:
        return None
    price = found["price"] or " to ".join(dict.fromkeys(filter(None, (found["lowPrice"], found["highPrice"]))))
    state = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", found["availability"].rpartition("/")[2]).lower()
    facts = {"Price": price and f"{price} {found['priceCurrency']}".strip(), "Availability": state, "SKU": found["sku"]}
    return {name: value for name, value in facts.items() if value}


def _of_all(offers: list[Thing], data: LinkedData) -> dict[str, str]:
    """Variants give a range of prices, and the product is in stock if one of them is."""
    prices = {price for offer in offers if re.fullmatch(r"\d+(?:\.\d+)?", price := data.first([offer], "price"))}
    found = {"price": f"{min(prices, key=float)} to {max(prices, key=float)}"} if len(prices) > 1 else {}
    is_in_stock = any(data.first([offer], "availability").endswith("InStock") for offer in offers)
    return found | ({"availability": "InStock"} if is_in_stock else {})


def add_facts(root: Node, facts: dict[str, str]) -> None:
    """As a list at the end, unless the text has them all."""
    text = text_of(root).lower()
    if any(word not in text for value in facts.values() for word in value.lower().split()):
        root.insert_child(items := make(root, "ul"), move=True)
        for name, value in facts.items():
            items.insert_child(make(root, "li", f"{name}: {value}"), move=True)


def _value_of(node: Node | None) -> str:
    return (node.attrs.sget("content") or node.attrs.sget("href") or text_of(node)).strip() if node else ""
