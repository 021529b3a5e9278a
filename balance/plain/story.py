"""A plain game's events as a story."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from balance.engine.authoring.description import Setup
from balance.engine.authoring.measures import MISSING, WHOLE_WIN, Measure
from balance.engine.authoring.story import BaseStory, Step
from balance.engine.authoring.story_lines import ending_line, seat_lines
from balance.plain.batch import PlainBatch
from balance.plain.playing.narrating import Event
from balance.plain.playing.orders import Order, Placing
from balance.words import counted, listed, spaced


@dataclass(frozen=True)
class PlainStory(BaseStory):
    order: Order  # it plays the game again


def story_of(
    batch: PlainBatch,
    setup: Setup,
    order: Order,
    placing: Placing,
    events: Sequence[Event],
    bots: Sequence[str],
) -> PlainStory:
    """Tell a game for an onlooker who sees everything. Each choice starts a step."""
    game = batch.game
    lines = seat_lines(game, bots, batch.seats["role"][0] if game.roles else ())
    steps, last_round = [Step([*lines], 0)], 0
    for event in events:
        is_new_round = event.round > last_round
        if is_new_round:
            last_round = event.round
            lines += ["", f"Round {last_round}"]
        if event.kind == "chosen" or is_new_round:
            steps.append(Step([], last_round))
        steps[-1].lines.append(event_in_words(event))
        lines.append(("  " if last_round else "") + steps[-1].lines[-1])
    result = list(result_in_words(batch, placing, bots))
    steps.append(Step(result, last_round + 1))
    wins = [win / WHOLE_WIN for win in placing.wins]
    return PlainStory(game, setup, [*lines, "", *result], steps, wins, order)


def event_in_words(event: Event) -> str:
    if event.kind == "chosen":
        remarks = ["in secret"] * bool(event.known_to) + ["its only option"] * (event.options == 1)
        aside = f" ({', '.join(remarks)})" if remarks else ""
        return f"Seat {event.seat + 1}, {event.question}: {event.text}{aside}."
    if event.kind == "told" and event.known_to:
        seats = listed([str(seat + 1) for seat in event.known_to])
        return f"To {'seats' if event.known_to[1:] else 'seat'} {seats}: {event.text}"
    return event.text


def result_in_words(batch: PlainBatch, placing: Placing, bots: Sequence[str]) -> Iterator[str]:
    game, row = batch.wider_game or batch.game, batch.games[0]
    lengths = [counted(row[f"{unit}s"], unit) for unit in ("round", "turn") if row[f"{unit}s"] > 0]
    ending = game.endings[row["end"]] if placing.finished else None
    winners = [seat for seat, win in enumerate(placing.wins) if win]
    teams = [placing.teams[seat] for seat in winners if placing.teams]
    yield ending_line(game.outcome, ending, listed(lengths), winners, teams)
    for seat in sorted(range(len(bots)), key=placing.ranks.__getitem__):
        facts = [f"scores {placing.scores[seat]:g}"] * placing.has_scores + [
            "is out"
        ] * placing.out[seat]
        facts += ["is behind on the tie-break"] * _loses_a_tie(placing, seat)
        notes = ", ".join(_notes(batch, seat))
        line = f"  {placing.ranks[seat]}. Seat {seat + 1} ({bots[seat]}) {listed(facts)}".rstrip()
        yield f"{line}; {notes}." if notes else f"{line}."


def _loses_a_tie(placing: Placing, seat: int) -> bool:
    if not placing.has_scores or not placing.finished or placing.out[seat]:
        return False
    others = zip(placing.scores, placing.ranks, strict=True)
    return any(
        score == placing.scores[seat] and rank < placing.ranks[seat] for score, rank in others
    )


def _notes(batch: PlainBatch, seat: int) -> Iterator[str]:
    game, row = batch.wider_game or batch.game, batch.seats[0, seat]
    for name, spec in game.seat_row.fields.items():
        if isinstance(spec.about, Measure) and name not in ("score", "out", "role"):
            value = row[name].item()
            if isinstance(value, bool):
                yield from [spaced(name)] * value
            elif value == value and value != MISSING:
                shown = spec.about.labels[value] if spec.about.labels else f"{value:g}"
                yield f"{spaced(name)} {shown}"
