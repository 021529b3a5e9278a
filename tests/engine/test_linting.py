"""The linter names all that cannot be compiled, and nothing that can."""

import re
from pathlib import Path

import pytest

from balance.engine.linting import flaws_in
from balance.games import find_game, game_names, template_names
from tests.helpers import ROOT, new_match

MISTAKES = {
    "others = [seat for seat in range(rules.players)]": "cannot use a comprehension; write a for",
    "pair = [card, guess]": "write fixed ones as a tuple",
    "worth = sum(state.hand[me] * cards.value)": "total += a[i] * b[i]",
    "state.safe[me, target] = 1": "takes only 1 index. per_seat adds no axis",
    "state.hands[me, 0] = 1": "no field 'hands'. Did you mean 'hand'?",
    "state.hand[me].remove(card)": "write pile[card] += 1 or -= 1",
    "engine.show_hand(state.hand, me)": "takes (hands, seen, owner, seat)",
    "engine.draws(state.deck)": "engine has no 'draws'. Did you mean 'draw'?",
    "held = LIST[0]": "cannot use LIST; make it a tuple",
    "held = plain(me)": "plain is no kernel; put @kernel above it",
    "held = random.randint(0, 3)": "write below(luck[0], n)",
    "held = helf": "name 'helf' is not defined",
    "aim(state, rules, card, me, guess, luck)": "cannot call itself",
}


def test_all_mistakes_are_named_at_once_with_their_text(cli):
    source = (ROOT / "examples/courtiers.py").read_text()
    anchor = "    if card in (cards.priest, cards.baron):\n"
    source = source.replace(anchor, "".join(f"    {line}\n" for line in MISTAKES) + anchor)
    source = source.replace("state.face_up[engine.draw(state.deck, luck[0])] += 1", "sorted(luck)")
    source += "import random\nLIST = [1]\ndef plain(seat):\n    return seat\n"
    Path("game.py").write_text(source)
    Path("courtiers.csv").write_text((ROOT / "examples/courtiers.csv").read_text())
    result = cli("run", "game.py", "--quiet")
    told = re.findall(r"game.py, line (\d+): (.*)\n    (.*)", result.stderr)
    wanted = {"sorted(luck)": "cannot sort", **MISTAKES}
    assert (result.exit_code, [text for *_, text in told]) == (2, list(wanted))
    for line, cause, text in told:
        assert source.splitlines()[int(line) - 1].strip() == text
        assert wanted[text] in cause


@pytest.mark.parametrize("name", [*game_names(), *template_names()])
def test_a_game_that_compiles_has_no_flaw(name):
    game = find_game(name)
    assert flaws_in(game, new_match(game, game.players[1]).rules, game.bots) == []
