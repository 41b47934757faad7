# %% [markdown]
# # Trunkline from a notebook
#
# Each `# %%` starts a cell in Jupyter (with jupytext), VS Code or Spyder. The file also runs as a
# script. The numbers of games are small so that it ends quickly; a real answer takes thousands.

# %%
from pathlib import Path

import trunkline

GAME, ONE_JOB = "chicago-express", {"jobs": 1}

# %% A variant is a dict. In a notebook, a result on a cell's last line shows figures and tables.
variant = {"name": "A richer PRR", "companies.PRR.income": 9}
balance = trunkline.measure_balance(trunkline.Study(GAME, games=240, variant=variant, **ONE_JOB))
print(balance.frames["edges"].loc["PRR"])
balance.figures[0].savefig("edges.png")
Path("balance.html").write_text(balance.to_html(), encoding="utf-8")

# %% Lines of opening play are dicts too, with the keys of a plan file.
plans = [
    {"name": "B&O", "bids": {"PRR": 0, "B&O": 16}},
    {
        "name": "PRR if cheap",
        "bids": {"PRR": 15},
        "cases": [{"if_won": "PRR", "moves": ["expand PRR"]}, {"moves": ["auction PRR"]}],
    },
]
openings = trunkline.compare_openings(trunkline.Study(GAME, games=120, **ONE_JOB), plans)
print(openings.frames["finalists"][["Win rate", "Win rate low", "Win rate high"]])

# %% One trick in five lines: never bid over $14. `expert` makes every other decision.
Path("tight.py").write_text("""
class Bot:
    steps = ["bid"]
    def choose(self, game, actions):
        lowest = actions[0].prices
        return "pass" if lowest and lowest[0] > 14 else None
""")
bots = ["tight.py", "expert", "expert", "expert"]
print(trunkline.simulate(trunkline.Study(GAME, games=40, bots=bots, **ONE_JOB)).frames["bots"])

# %% What `expert` thinks of a state.
opinion = trunkline.ask_expert(trunkline.new_game(GAME, 4))
print(opinion.choice, opinion.values)
