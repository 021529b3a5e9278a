from hypothesis import given
from hypothesis import strategies as st

from balance import InputError
from balance.games.zug_nach_westen.tiles import ALL_TRACKS, parse_pattern

tiles = st.lists(st.sampled_from(ALL_TRACKS), min_size=1, max_size=5, unique=True)


def rotations(tracks):
    return {
        frozenset(frozenset((edge + k) % 6 for edge in track) for track in tracks) for k in range(6)
    }


@given(tiles, st.integers(0, 5), st.randoms(use_true_random=False))
def test_a_pattern_is_its_tracks_however_they_are_written(tracks, turn, random):
    edges = [random.sample([str((edge + turn) % 6) for edge in track], 2) for track in tracks]
    pattern = parse_pattern(
        random.choice([" ", "  "]).join(random.choice(["", "-"]).join(e) for e in edges)
    )
    assert rotations(pattern.tracks) == rotations(tracks)
    assert (
        pattern
        == parse_pattern(" ".join(f"{a}{b}" for a, b in tracks))
        == parse_pattern(pattern.name)
    )


@given(st.text("0123456789 -.,'x", max_size=9))
def test_any_text_is_a_pattern_or_is_refused(text):
    try:
        tracks = parse_pattern(text).tracks
    except InputError:
        return
    assert tracks
    assert set(tracks) <= set(ALL_TRACKS)
