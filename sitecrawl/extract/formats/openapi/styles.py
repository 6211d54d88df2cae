"""How a parameter that is a list or an object is written in a request."""

from sitecrawl.extract.formats.openapi.loading import Object
from sitecrawl.extract.formats.openapi.markup import code

_DEFAULT_STYLES = {"query": "form", "cookie": "form", "formData": "form", "path": "simple", "header": "simple"}
_SEPARATORS = {"spaceDelimited": "%20", "pipeDelimited": "|", "ssv": "%20", "tsv": "%09", "pipes": "|"}


def how_it_is_sent(parameter: Object, schema: Object) -> str:
    """An example with made-up values. Empty for a plain value, and for one that has a media type."""
    kinds = schema.get("type")
    kinds = kinds if isinstance(kinds, list) else [kinds]
    default = _DEFAULT_STYLES.get(str(parameter.get("in")))
    if default is None or "content" in parameter:
        return ""
    name, style = str(parameter.get("name", "")), str(parameter.get("style", default))
    explodes = bool(parameter.get("explode", style in ("form", "cookie")))
    if "schema" not in parameter:
        # Swagger 2 has its own words for this, and its default is a list with commas.
        collection = str(parameter.get("collectionFormat", "csv"))
        separator, explodes = _SEPARATORS.get(collection, ","), collection == "multi"
    else:
        separator = _SEPARATORS.get(style, ",")
    if style == "deepObject":
        return f"Sent as {code(f'{name}[key]=value')}."
    if "array" in kinds:
        return f"Sent as {code(_array_example(name, style, separator, explodes=explodes))}."
    if "object" in kinds and style == "form":
        return f"Sent as {code('key=value' if explodes else f'{name}=key,value')}."
    return ""


def _array_example(name: str, style: str, separator: str, *, explodes: bool) -> str:
    if style == "simple":
        return f"a{separator}b"
    if style == "label":
        return ".a.b" if explodes else ".a,b"
    if style == "matrix":
        return f";{name}=a;{name}=b" if explodes else f";{name}=a,b"
    if explodes:
        return f"{name}=a; {name}=b" if style == "cookie" else f"{name}=a&{name}=b"
    return f"{name}=a{separator}b"
