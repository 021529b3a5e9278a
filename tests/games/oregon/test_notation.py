from hypothesis import given
from hypothesis import strategies as st

from balance.games.oregon.board import read_board
from balance.tables import DataFile


@given(
    random=st.randoms(use_true_random=False),
    size=st.tuples(st.sampled_from([5, 10]), st.sampled_from([5, 15, 20])),
    between=st.sampled_from(["", " ", ",", ";", "\t", ", "]),
    line_end=st.sampled_from(["\n", "\r\n", "\r", " \n\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    case=st.sampled_from([str.upper, str.lower]),
    heading=st.sampled_from([[], ["# Größe"]]),
)
def test_a_board_reads_alike_however_it_is_saved(
    random, size, between, line_end, encoding, case, heading
):
    rows = tuple("".join(random.choices("...MRW", k=size[1])) for _ in range(size[0]))
    text = line_end.join([*heading, *(case(between.join(row)).replace("...", "…") for row in rows)])
    assert read_board(DataFile("board.txt", text.encode(encoding))).rows == rows
