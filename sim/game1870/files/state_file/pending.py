"""What a state file holds of a turn half played: purchases, sales, an offer, connection runs."""

from sim.errors import InputError
from sim.files.fields import listed
from sim.game1870 import state as states
from sim.game1870.components import CORPORATIONS, NONE
from sim.game1870.files.state_file.sections import Section, StateFile, choice
from sim.game1870.map.best_run import can_connect
from sim.game1870.memory import MEMORY
from sim.game1870.notation.actions import read_words
from sim.game1870.notation.names import corporation_number
from sim.game1870.rules import engine, reasons
from sim.game1870.rules.stock.shares import POOL_LIMIT
from sim.game1870.state import OPERATING_ROUND, STOCK_ROUND

KEYS = ("this_turn", "connection", "connection_run")
ACTIONS_TAKEN = [
    "sold",
    "bought_pool",
    "bought_ipo",
    "started",
    "bought_private",
    "for_corporation",
]
CONNECTION_STEPS = ["destination", "run", "dividend"]
_TURN_KEYS = (
    *("deeds", "bought_last", "bought", "sales", "protector"),
    *("offer", "refusals", "refused_by", "ending"),
)
_PENDING_ENDINGS = ["price", "bankrupt"]
_SALE_KEYS = ("corporation", "shares", "seller", "president")


def read_pending(file: StateFile) -> None:
    state, turn = file.state, file.state.turn
    section = file.top.inner("this_turn", _TURN_KEYS)
    if section.table and state.round not in (STOCK_ROUND, OPERATING_ROUND):
        section.fault("", "belongs to a stock round or an operating round")
        return
    turn.actions_taken = section.bits("deeds", choice("deed", ACTIONS_TAKEN))
    turn.bought_last, turn.bought = section.flag("bought_last"), section.bits("bought")
    turn.protector = section.read("protector", file.seat, NONE) + 1
    turn.refusals = section.number("refusals", 0, engine.REFUSALS_LIMIT)
    turn.refused_by = section.bits("refused_by", file.seat)
    if state.round == OPERATING_ROUND:
        ending = section.read("ending", choice("ending", _PENDING_ENDINGS), NONE)
        turn.ending = 0 if ending == NONE else states.ENDINGS.index(_PENDING_ENDINGS[ending])
    elif "ending" in section:
        section.fault("ending", "only a corporation's turn is finished before the game ends")
    sales: list[object] = section.read("sales", lambda value: listed(value, len(CORPORATIONS)), [])
    for number, value in enumerate(sales, 1):
        place = section.where(f"sales.{number}")
        _read_sale(
            file,
            Section(place, file.faults.table(place, value, _SALE_KEYS), file.faults),
        )
    _read_connections(file)
    if "offer" in section and not file.faults.found:  # the rules need a sound state
        with file.faults.at(section.where("offer")):
            _make_offer(file, str(section.table["offer"]))


def _read_sale(file: StateFile, section: Section) -> None:
    state, turn = file.state, file.state.turn
    in_stock_round = state.round == STOCK_ROUND
    corporation = section.read("corporation", corporation_number, NONE)
    if corporation == NONE or "seller" not in section:
        section.fault("", "a sale names its `corporation` and its `seller`")
        return
    railway, sale = state.corporations[corporation], state.sales[state.sales_count]
    sale.corporation, sale.shares = corporation, section.number("shares", 1, POOL_LIMIT, 1)
    sale.seller = section.read("seller", file.seat, state.seat)
    sale.president = section.read("president", file.seat, railway.president)
    if sale.shares > railway.pool:
        section.fault(
            "shares", f"the pool holds only {railway.pool} of {CORPORATIONS[corporation]}"
        )
    elif turn.sold >> corporation & 1:
        section.fault("corporation", reasons.SENTENCES[reasons.ONE_BLOCK])
    elif in_stock_round and sale.seller != state.seat:
        section.fault("seller", f"it is {file.names[state.seat]}'s turn")
    elif not in_stock_round and not states.TRAINS_STEP <= turn.step <= states.PROTECTION_STEP:
        section.fault("", reasons.SENTENCES[reasons.NO_EMERGENCY])
    else:
        state.sales_count += 1
        turn.sold |= 1 << corporation
        if in_stock_round:
            turn.actions_taken |= states.SOLD
            state.players[sale.seller].sold |= 1 << corporation


def _read_connections(file: StateFile) -> None:
    """`connection_run`, as in a position, puts the operating corporation's run next."""
    state, top = file.state, file.top
    section = top.inner("connection", ("corporations", "step", "revenue"))
    waiting = section.each("corporations", corporation_number)
    step = section.read("step", choice("step", CONNECTION_STEPS), 0)
    if top.flag("connection_run") and not waiting:
        waiting, step = [states.operating(state)], CONNECTION_STEPS.index("run")
        section = Section("connection_run", {}, file.faults)
    if not waiting or file.faults.found:
        return
    between_turns = state.turn.step in (states.TRACK_STEP, states.TURN_OVER)
    if state.round != OPERATING_ROUND or not between_turns:
        section.fault("", 'connection runs come in an operating round, at step "track" or "done"')
        return
    state.connection_step = states.DESTINATION_STEP + step
    state.connection_revenue = section.number("revenue")
    for state.connecting_count, corporation in enumerate(waiting, 1):
        state.connecting[state.connecting_count - 1] = corporation
        railway, name = state.corporations[corporation], CORPORATIONS[corporation]
        has_chosen = step > 0 and corporation == waiting[0]
        if not railway.stations_placed:
            section.fault("corporations", f"{name} has not operated")
        elif railway.connected and not has_chosen:
            section.fault("corporations", f"{name} has already made its connection run")
        elif has_chosen and not railway.connected:
            railway.connected = railway.spare_station = 1
    if not file.faults.found and state.connection_step != states.CONNECTION_DIVIDEND_STEP:
        if not can_connect(file.board, state.layout, MEMORY.scratch.routes, waiting[0]):
            name = CORPORATIONS[waiting[0]]
            section.warn("", f"{name} has no train for this run, which will earn nothing")


def _make_offer(file: StateFile, words: str) -> None:
    board, state = file.board, file.state
    if state.round == OPERATING_ROUND and state.corporations[states.operating(state)].closed:
        raise InputError(reasons.SENTENCES[reasons.CLOSED_CORPORATION])
    offered = read_words(words, board, state, file.names).moves[0]
    if reason := engine.refusal(board, state, MEMORY.scratch, *offered):
        raise InputError(reasons.SENTENCES[reason])
    if engine.consenting_seat(board, state, *offered[:3]) == NONE:
        raise InputError("that needs no other player's consent; list it under `actions`")
    engine.play(board, state, MEMORY.scratch, *offered)
