"""The bots by name."""

STYLES = ("standard", "builder", "investor", "train-rusher")
BOTS = ("random", "greedy", *STYLES, "search")
