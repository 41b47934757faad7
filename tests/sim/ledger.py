"""Adding up a game's log, to see that every dollar is in it."""

import re
from collections import Counter


def accounts(state):
    """The cash in a snapshot or a trace line. Chicago Express's bank has no limit."""
    railways = state.get("corporations") or state.get("companies", {})
    cash = {f"player {name}": each["cash"] for name, each in state["players"].items()}
    cash |= {f"corporation {name}": each["cash"] for name, each in railways.items()}
    return Counter(cash | ({"bank": state["bank"]} if "bank" in state else {}))


class Ledger:
    def __init__(self, game):
        self.cash, self.events = accounts(game.snapshot()), []

    def add(self, events, action):
        assert {event.action for event in events} == {action}
        self.events += events
        for event in events:
            said = {int(n.replace(",", "")) for n in re.findall(r"\$([0-9][0-9,]*)", event.text)}
            for payer, payee, dollars in event.payments:
                assert dollars > 0
                assert dollars in said, event
                self.cash[payer] -= dollars
                self.cash[payee] += dollars

    def check(self, state):
        if "bank" not in state:
            del self.cash["bank"]
        assert self.cash == accounts(state), self.events[-8:]

    def check_end(self, game):
        endings = [event for event in self.events if event.kind == "end"]
        assert len(endings) == game.is_over
        for event in endings:
            worths = game.worths()
            winners = event.text.partition(f" with ${max(worths):,}.")[0].rpartition(". ")[2]
            for name, worth in zip(game.players, worths, strict=True):
                assert (name in winners) == (worth == max(worths))
