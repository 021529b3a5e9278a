"""What a report says of Oregon."""

import balance


def test_a_dealt_measure_is_named_in_the_plural():
    goals = balance.run("oregon", games=300, report=False).decision.table.goals
    assert {"even start tiles", "even buildings"} <= {goal.wish for goal in goals}
