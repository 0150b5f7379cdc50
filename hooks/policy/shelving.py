"""A policy in the cache. Its rules are read a few at a time, since a call needs few of them."""

from __future__ import annotations

import marshal

from ...rules.model import Policy
from ...rules.record import pack, replace, unpack, updated
from ..context.limits import LimitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ...rules.cache import Cache

_TOGETHER = 4  # rules in one piece


def cached_policy(cache: Cache, name: str, key: object, build: Callable[[], Policy]) -> Policy:
    shelf = cache.find(name, key)
    if not shelf or not (head := shelf.take("")):
        return _kept(cache, name, key, build())
    policy = unpack(Policy, head)

    def packed_rule(number: int) -> bytes:
        if piece := shelf.take(str(number // _TOGETHER)):
            rules: list[bytes] = marshal.loads(piece)
            return rules[number % _TOGETHER]
        fresh = _kept(cache, name, key, build())
        if (fresh.index, fresh.hints) != (policy.index, policy.hints):
            raise LimitError("the rules changed while it was judged")
        return fresh.packed(number)

    return replace(policy, packed=packed_rule)


def _kept(cache: Cache, name: str, key: object, policy: Policy) -> Policy:
    rules = list(map(policy.packed, range(policy.count)))
    pieces = {
        str(at // _TOGETHER): marshal.dumps(rules[at : at + _TOGETHER])
        for at in range(0, len(rules), _TOGETHER)
    }
    cache.keep(name, key, pieces | {"": pack(updated(policy, {"packed": None}))})
    return policy
