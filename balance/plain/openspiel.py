"""OpenSpiel's games as plain functions. Each action is an option, and `game.rng` plays chance."""

import inspect
from functools import partial
from typing import Any

from balance.errors import InputError, unknown
from balance.plain.authoring import MOST_SEATS, GameFunction, is_setting
from balance.plain.authoring import game as declare

PREFIX = "openspiel:"
_PLAYERS, _SEEDS = "players", ("rng_seed", "seed")  # parameters that are no rules


def script_for(name: str) -> bytes:
    """Return a script that defines the game. Its text has OpenSpiel's version, for its identity."""
    pyspiel = _pyspiel()
    if name not in pyspiel.registered_names():
        raise unknown("OpenSpiel game", name, pyspiel.registered_names())
    lines = f"from {__name__} import adapted", f"VERSION = {pyspiel.__version__!r}"
    return "\n".join([*lines, f"GAME = adapted({name!r})", ""]).encode()


def _pyspiel() -> Any:
    try:
        import pyspiel
    except ImportError:
        raise InputError(
            "OpenSpiel's games need an extra; in the project, run pip install '.[openspiel]'"
        ) from None
    return pyspiel


def adapted(name: str) -> GameFunction:
    pyspiel = _pyspiel()
    about = next(kind for kind in pyspiel.registered_games() if kind.short_name == name)
    if not about.default_loadable or about.dynamics == pyspiel.GameType.Dynamics.MEAN_FIELD:
        raise InputError(f"OpenSpiel's {name} is no turn-based game that loads by its name alone")
    defaults, usual = about.parameter_specification, pyspiel.load_game_as_turn_based(name)
    if usual.num_players() > MOST_SEATS:
        raise InputError(f"{name} has {usual.num_players()} players; the limit is {MOST_SEATS}")
    loaded: dict[str, Any] = {}
    # None: some moves may be secret, so a person learns of the others' only from what they see.
    is_open = about.information == pyspiel.GameType.Information.PERFECT_INFORMATION
    is_secret = about.dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS or (
        False if is_open else None
    )

    def play(game: Any, **rules: Any) -> list[float]:
        settings = {key: value for key, value in rules.items() if value != defaults[key]}
        settings |= {_PLAYERS: game.players} if game.players != usual.num_players() else {}
        if (
            about.chance_mode == pyspiel.GameType.ChanceMode.SAMPLED_STOCHASTIC
        ):  # it draws by itself
            settings |= {key: game.rng.randrange(2**31) for key in _SEEDS if key in defaults}
            loaded.clear()
        if (key := repr(settings)) not in loaded:
            loaded[key] = pyspiel.load_game_as_turn_based(name, settings)
        return _played(game, loaded[key], is_secret)

    keywords = [
        inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=value)
        for key, value in sorted(defaults.items())
        if key not in (_PLAYERS, *_SEEDS) and key.isidentifier() and is_setting(value)
    ]
    first = inspect.Parameter("game", inspect.Parameter.POSITIONAL_ONLY)
    vars(play)["__signature__"] = inspect.Signature([first, *keywords])
    counts = (about.min_num_players, min(about.max_num_players, MOST_SEATS))
    is_for_a_win = (usual.num_players(), usual.min_utility(), usual.max_utility()) == (2, -1, 1)
    return declare(
        name=f"openspiel-{name}",
        title=about.long_name,
        players=counts if _PLAYERS in defaults else usual.num_players(),
        default_players=usual.num_players(),
        payoff=None if is_for_a_win else (usual.min_utility(), usual.max_utility()),
    )(play)


def _played(game: Any, rules: Any, is_secret: bool | None) -> list[float]:
    state, kind = rules.new_initial_state(), rules.get_type()
    while not state.is_terminal():
        if state.is_chance_node():
            actions, chances = zip(*state.chance_outcomes(), strict=True)
            action = game.rng.choices(actions, chances)[0]
            game.tell(
                f"Chance: {state.action_to_string(action)}", to=None if is_secret is False else ()
            )
        else:
            seat, legal = state.current_player(), state.legal_actions()
            names = [state.action_to_string(action) for action in legal]
            if len(set(names)) < len(names):
                names = [f"{name} ({action})" for name, action in zip(names, legal, strict=True)]
            sees = partial(_seen, state, seat, kind)
            action = legal[names.index(game.choose(seat, "move", names, sees, secret=is_secret))]
        state.apply_action(action)
    return state.returns()


def _seen(state: Any, seat: int, kind: Any) -> dict[str, Any]:
    """Return what a seat knows: as a text, and as the places of its tensor that are not 0."""
    sees: dict[str, Any] = {}
    if kind.provides_observation_string:
        sees["position"] = state.observation_string(seat)
    if kind.provides_information_state_string:
        sees["knowledge"] = state.information_state_string(seat)
    if kind.provides_observation_tensor or kind.provides_information_state_tensor:
        has_view = kind.provides_observation_tensor
        tensor = (state.observation_tensor if has_view else state.information_state_tensor)(seat)
        sees["_tensor"] = {
            place if value == 1 else (place, value) for place, value in enumerate(tensor) if value
        }
    return sees
