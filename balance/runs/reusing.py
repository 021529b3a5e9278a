"""Games that an earlier run has played, and a new one would play again."""

from dataclasses import replace

from balance.runs.identity import matchup_identities
from balance.runs.parts import TABLES
from balance.runs.store import Store


def take_over(earlier: Store, store: Store) -> None:
    """Add the parts of each matchup that both have, such as a baseline's."""
    old = {identity: number for number, identity in enumerate(matchup_identities(earlier.manifest))}
    new = dict(enumerate(matchup_identities(store.manifest)))
    shared = {number: old[identity] for number, identity in new.items() if identity in old}
    if shared:
        store.widen(earlier.manifest.game)
    if earlier.totals:
        store.totals = earlier.totals.continued(store.manifest, shared)
    had = set(store.parts)
    for number, earlier_number in shared.items():
        for part in earlier.parts_of(earlier_number):
            is_new = replace(part, matchup=number) not in had
            if is_new and part.span.stop <= store.manifest.matchups[number].deals:
                tables = {table: earlier.content(part.file(table)) for table in TABLES}
                store.add(replace(part, matchup=number), tables)
        for found in earlier.manifest.experiments:
            if found.matchup == earlier_number:
                store.manifest.experiments.append(found.model_copy(update={"matchup": number}))
