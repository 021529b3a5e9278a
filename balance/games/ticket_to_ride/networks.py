"""Which cities are joined. A network gives each city a label, and joined cities share theirs."""

from balance.engine import Array, fast_kernel
from balance.games.ticket_to_ride.records import MAX_CITIES, Rules

_BLOCK = 16  # the cities in a block


@fast_kernel
def padded_cities(rules: Rules) -> int:
    """Round the number of cities up to whole blocks.

    A loop over whole blocks compiles to a few vector instructions, with none left over.
    """
    return (rules.cities + _BLOCK - 1) // _BLOCK * _BLOCK


@fast_kernel
def copy_network(source: Array, target: Array) -> None:
    for city in range(MAX_CITIES):  # a fixed count compiles to a few vector instructions
        target[city] = source[city]


@fast_kernel
def join_cities(network: Array, first: int, second: int) -> None:
    kept, merged = network[first], network[second]
    for city in range(MAX_CITIES):
        network[city] = kept if network[city] == merged else network[city]


@fast_kernel
def serves(network: Array, rules: Rules, ticket: int) -> bool:
    return network[rules.ticket_ends[ticket, 0]] == network[rules.ticket_ends[ticket, 1]]
