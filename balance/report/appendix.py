"""The closing sections: every measure, the rules and bots used, and how to repeat the run."""

from collections.abc import Iterator

from balance.analysis.quantities import quantities
from balance.engine.authoring.parameter_info import show_value
from balance.questions import all_questions
from balance.runs.manifest import Manifest, model_file, shown
from balance.sections import Block, Bullets, Command, ReportTable, Section
from balance.views import RunView, capped_caveat
from balance.words import counted, listed


def closing_sections(manifest: Manifest, view: RunView) -> Iterator[Section]:
    if view.cells:
        yield _measures(manifest, view)
    yield Section("Rules used", list(_rules(manifest)))
    yield Section("Bots used", list(_bots(manifest)))
    versions = listed([f"{name} {version}" for name, version in manifest.versions.items()])
    yield Section(
        "Repeat this run",
        [Command(manifest.command), f"Seed {manifest.seed}, played with {versions}."],
    )


def _measures(manifest: Manifest, view: RunView) -> Section:
    cells = view.baselines
    rows = [
        [quantity.title, *(quantity.entry(quantity.level(cell)) for cell in cells)]
        for quantity in quantities(manifest.game, manifest.line_up)
    ]
    text = "The baseline's means and shares. summary.csv has them by seat, bot and variant too."
    return Section(
        "All measures",
        [
            text + capped_caveat(cells, "Capped games count in all but the win shares"),
            ReportTable(["Measure", *(counted(cell.players, "player") for cell in cells)], rows),
        ],
    )


def _rules(manifest: Manifest) -> Iterator[Block]:
    baselines = {cell.players: cell for cell in reversed(manifest.cells)}
    rows, changed, assumed = [], [], []
    for parameter in manifest.game.parameters:
        name, default = parameter.name, _written(parameter.default)
        values = {n: _written(baselines[n].parameters[name]) for n in sorted(baselines)}
        distinct = set(values.values())
        value = "; ".join(f"{text} ({counted(count, 'player')})" for count, text in values.items())
        value = distinct.pop() if len(distinct) == 1 else value
        if value != default:
            changed.append(f"{name} = {value} (the default is {default})")
        if parameter.provenance == "assumed":
            assumed.append(name)
        rows.append([name, value, parameter.provenance, parameter.description])
    first = manifest.cells[0]
    changed += [f"{name} = {_written(first.parameters[name])}" for name in first.edited]
    title = f"{manifest.game.title}, rules version {manifest.game.version}"
    yield f"The baseline is {title}, with {listed(changed) or 'its default parameters'}."
    readings = [text for provenance, text in manifest.game.readings if provenance == "assumed"]
    if (assumed or readings) and _has_published_rules(manifest):
        yield (
            "The results describe our version of the game. They rest on what is assumed where "
            "the published rules are silent:"
        )
        yield Bullets([f"The values of {listed(assumed)}.", *readings] if assumed else readings)
    columns = ["Parameter", "Value", "Provenance", "Meaning"]
    if not _has_published_rules(manifest):
        columns, rows = [*columns[:2], columns[3]], [[*row[:2], row[3]] for row in rows]
    if rows:
        yield ReportTable(columns, rows, len(columns), "All parameters")
    if sourced := [[text, kind] for kind, text in manifest.game.readings if kind != "assumed"]:
        yield ReportTable(["Rule", "Provenance"], sourced, 2, "Further rules")


def _has_published_rules(manifest: Manifest) -> bool:
    """Say whether any parameter has a source. In a designer's own game, none has."""
    return any(parameter.provenance != "assumed" for parameter in manifest.game.parameters)


def _written(value: object) -> str:
    return show_value(shown(value)).replace('"', "")


def _bots(manifest: Manifest) -> Iterator[Block]:
    lines = []
    # A bot that a question gave a ban or noise is described where it is used.
    kinds = {kind for question in all_questions() for kind in question.described_kinds}
    made = {c.purpose.bots[0] for c in manifest.cells if c.purpose and c.purpose.kind in kinds}
    for name, bot in (item for item in manifest.bots.items() if item[0] not in made):
        changes = [f"{weight} = {bot.weights[weight]:g}" for weight in bot.changed]
        changes += [f"a ban on {kind}" for kind in bot.banned]
        line = f"{name}: {bot.description}."
        if changes or name != bot.base:
            line += f" This is {bot.base} with {listed(changes) or 'no change'}."
        if bot.model:
            line += f" Its model is {model_file(bot.model)}, in the result folder."
        lines.append(line)
    yield Bullets(lines)
    yield (
        "Intervals are 95% intervals and cover sampling noise only. They say nothing about how "
        "people would play."
    )
