"""Whether the body of a POST is a GraphQL request that only reads."""

import json

_MAX_BYTES = 2**18
_MAX_TOKENS = 20_000


def only_reads(body: bytes, content_type: str) -> bool:
    """True if every operation is a query. A persisted one, sent without its text, might be a mutation, so it fails."""
    if len(body) > _MAX_BYTES:
        return False
    try:
        if content_type.startswith("application/graphql") and "json" not in content_type:
            return _is_a_query(body.decode())
        data = json.loads(body, object_pairs_hook=_without_repeats)
        requests = data if isinstance(data, list) else [data]
        return bool(requests) and all(isinstance(each, dict) and _is_a_query(each.get("query")) for each in requests)
    except (ValueError, RecursionError):
        return False


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Refuse a repeated name: we might judge one of its values while the server runs the other."""
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("a name is repeated")
    return members


def _is_a_query(text: object) -> bool:
    from graphql import GraphQLError, OperationDefinitionNode, OperationType, parse  # Few crawls need it.

    try:
        definitions = parse(text, no_location=True, max_tokens=_MAX_TOKENS).definitions if isinstance(text, str) else ()
    except GraphQLError:
        return False
    kinds = {each.operation for each in definitions if isinstance(each, OperationDefinitionNode)}
    return kinds == {OperationType.QUERY}
