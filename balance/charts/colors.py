"""The colours of every picture, in files and on the page."""

from enum import Enum

# Okabe and Ito's colours and two of Tol's, which colour-blind readers can tell apart.
PALETTE = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
    "#B8A800",
    "#333333",
    "#882255",
    "#999999",
)
BLUE, ORANGE, GREEN, PINK, SKY, RED = PALETTE[:6]
INK, MUTED, GRAY, FAINT = "#1d2430", "#69727f", "#aab1bb", "#dde1e6"


def color(index: int) -> str:
    return PALETTE[index % len(PALETTE)]


class Tone(Enum):
    """A judgement on a point, which gives it a colour and may give its dot a shape."""

    HIGH = BLUE, ""
    LOW = ORANGE, ""
    NEUTRAL = GRAY, ""
    MET = GREEN, "circle"
    MISSED = RED, "x"
    UNDECIDED = MUTED, "diamond"

    def __init__(self, color: str, shape: str) -> None:
        self.color, self.shape = color, shape
