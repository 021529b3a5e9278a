"""From `balance.run` to a table and a figure: what do extra cards do for the later seats?

python examples/analyst.py
"""

import matplotlib.pyplot as plt

import balance

results = balance.run(
    "ticket-to-ride", players=4, games=10_000, variants={"extra": {"extra_cards": [0, 1, 1, 2]}}
)

# Any question is a pandas question.
print(results.seats.pivot_table(index="seat", columns="variant", values="win", observed=True))

# For intervals use the summary, which knows that games sharing a deal are not independent.
figure, axes = plt.subplots()
for variant, rows in results.summary.query("metric == 'seat_win'").groupby("variant"):
    reach = [rows.estimate - rows.low, rows.high - rows.estimate]
    axes.errorbar(rows.of, rows.estimate, reach, marker="o", capsize=3, label=variant)
axes.set(xlabel="Seat", ylabel="Win share")
axes.legend()
figure.savefig("seats.png")
