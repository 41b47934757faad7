"""A moment of Chicago Express: the map, a company's best expansion and its way to Chicago."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from analysis.board.views import (
    MARK_COLOR,
    Cancelled,
    MapView,
    Menu,
    Moment,
    MomentView,
    Outcome,
    Page,
    Pieces,
    Work,
    argument,
    not_here,
    piece,
)
from analysis.board.widgets import Block, Button, Buttons, Command, Grid, Text, do
from analysis.chicago_express.board.moves import Moves
from analysis.chicago_express.drawing.board_map import CENTERS, COMPANY_COLORS, CORNERS
from analysis.chicago_express.drawing.pictures import draw_map
from analysis.chicago_express.drawing.turns import TurnChanges
from analysis.chicago_express.run import CompanyRoutes, company_routes
from analysis.output.shapes import Area
from sim.chicago_express.components import COMPANIES, HEXES, NONE, PLACE_NAMES
from sim.chicago_express.game import ChicagoExpress
from sim.chicago_express.notation.actions import read_company, read_hex


class ExpressMoment(MomentView):
    chosen: int | None = None

    def turn_to(self, moment: Moment) -> None:
        assert isinstance(moment.game, ChicagoExpress)
        self.game = moment.game
        self.moves = Moves(moment.game) if moment.is_playing else None
        self.open = [n for n, company in enumerate(self.game.state.companies) if company.open]
        self.routes: dict[int, CompanyRoutes] = {}
        self.revision += 1

    def work(self) -> Work:
        game, companies, routes = self.game, self.open, self.routes

        def find_routes(_: Cancelled) -> Iterator[Callable[[], None]]:
            yield partial(routes.update, {n: company_routes(game, n) for n in companies})

        return find_routes

    def command(self, command: Command) -> Outcome:
        if command.get("do") != "choose":
            raise not_here(command)
        self.chosen = read_company(argument(command, "company", str))
        return None

    def _shown(self) -> int:
        """Until one is chosen: the company at auction, or one that the player can expand."""
        state = self.game.state
        if self.chosen is not None and self.chosen in self.open:
            return self.chosen
        if state.auction.company != NONE:
            return state.auction.company
        return max(self.open, key=lambda company: state.players[state.turn].shares[company])

    def page(self) -> Page:
        shown = self._shown()
        found = self.routes.get(shown)
        canvas = draw_map(self.game, {shown: (found.expansion, found.cheapest)} if found else {})
        pieces = {"board": piece(canvas), "marks": ""}
        centers = dict(zip(HEXES, CENTERS, strict=True))
        suggested = [(company, each.expansion.hexes) for company, each in self.routes.items()]
        players, companies, _ = map(Grid.of, tables := self.game.tables())
        return Page(
            "Chicago Express",
            MapView.of(canvas, centers, CORNERS, pieces),
            tabs={
                "Move": [*(self.moves.blocks(suggested) if self.moves else ()), players, companies],
                "Routes": [self._companies(shown), *self._route_words(found)],
                "State": list(map(Grid.of, tables)),
            },
        )

    def _companies(self, shown: int) -> Buttons:
        buttons = [
            Button(
                COMPANIES[company],
                do("choose", company=COMPANIES[company]),
                note=f"income ${self.game.state.companies[company].income}",
                name=f"Choose {COMPANIES[company]}",
                color=COMPANY_COLORS[company],
                pressed=company == shown,
            )
            for company in self.open
        ]
        return Buttons(buttons, style="even")

    def _route_words(self, found: CompanyRoutes | None) -> list[Block]:
        return [Text(sentence) for sentence in found.sentences()] if found else []

    def menu(self, hex_id: str, memo: object) -> Menu:
        """The hexes tapped one after another make one expansion, for as long as they can."""
        hex_index = read_hex(hex_id)
        title = f"{HEXES[hex_index]} {PLACE_NAMES.get(hex_index, '')}".strip()
        if not self.moves:
            return Menu(title, [Text("No move can be made now.", "note")])
        earlier = [HEXES.index(n) for n in memo if n in HEXES] if isinstance(memo, list) else []
        picked = [*(n for n in earlier if n != hex_index), hex_index]
        if not self.moves.through(picked):
            picked = [hex_index]
        names = [HEXES[n] for n in picked]
        title = title if len(picked) == 1 else ", ".join(names)
        marks = _marks([n for each in self.moves.through(picked) for n in each.hexes])
        return Menu(title, list(self.moves.on_hexes(picked)), names, pieces={"marks": marks})


def turn_pieces(game: ChicagoExpress, turn: Sequence[str]) -> Pieces:
    changes = TurnChanges(game, turn)
    return {"board": piece(changes.mark(draw_map(changes.after, {})))}


def _marks(hexes: Sequence[int]) -> str:
    rings = ([CENTERS[n] + 0.9 * corner for corner in CORNERS] for n in set(hexes))
    return piece([Area(ring, "none", MARK_COLOR, 0.09) for ring in rings])
