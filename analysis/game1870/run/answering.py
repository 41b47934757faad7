"""From an 1870 position and a question to the answer. Nothing here reads, writes or prints."""

import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from analysis.game1870.run.run_answer import RunAnswer
from analysis.game1870.run.what_ifs import fixed_routes, with_changes, with_trains
from analysis.games.run_question import Cancelled, RunQuestion, check_question
from routes.search.solving import Watch, never
from sim.errors import Argument, Fault, InputError, Place
from sim.files.fields import Faults
from sim.game1870.components import CORPORATIONS
from sim.game1870.files.position_file import Position
from sim.game1870.notation.names import corporation_number

if TYPE_CHECKING:
    from analysis.game1870.run.build_answer import BuildAnswer
    from analysis.game1870.run.train_answer import TrainsAnswer
    from sim.game1870.game import Game1870

CorporationAnswer: TypeAlias = "RunAnswer | BuildAnswer | TrainsAnswer"
Watching = Callable[[str], AbstractContextManager[Watch | None]]  # given whose search begins


class Answered(NamedTuple):
    position: Position  # with the what-ifs on it
    answers: list[CorporationAnswer]  # one for each corporation asked about
    warnings: list[Fault]  # about the what-ifs
    cut_off: bool  # Ctrl-C came while several corporations were being answered


def answer_run(
    position: Position,
    question: RunQuestion,
    game: "Game1870 | None" = None,
    cancelled: Callable[[], bool] = never,
    watching: Watching = lambda _: nullcontext(),
) -> Answered:
    """`game` is the one that the position was taken from, if any. Neither is changed.

    Raises InputError for a bad question, and Cancelled soon after `cancelled` turns true.
    """

    def give_up() -> bool:
        if cancelled():
            raise Cancelled
        return False

    check_question(question)
    faults = Faults()
    corporations = _chosen(question, position, faults, in_game=game is not None)
    if question.trains is not None and not question.ranks_trains:
        position = with_trains(position, corporations, question.trains, faults)
    unchanged, changed = position, list[int]()
    if question.lays or question.station is not None:
        builder = position.operating if question.every else corporations[0]
        position, changed = with_changes(position, builder, question, faults)
    fixed = fixed_routes(question, faults)
    faults.refuse()
    asked = _Asked(question, position, game, unchanged, changed, fixed, give_up, watching)
    answers: list[CorporationAnswer] = []
    try:
        for corporation in corporations:
            give_up()
            answers.append(asked.answer(corporation))
            if answers[-1].interrupted and len(corporations) > 1:
                raise KeyboardInterrupt
    except KeyboardInterrupt:
        if not answers:
            raise
        return Answered(position, answers, faults.warnings, True)
    return Answered(position, answers, faults.warnings, False)


def _chosen(question: RunQuestion, position: Position, faults: Faults, in_game: bool) -> list[int]:
    """The corporations to run: at least one, or InputError."""
    chosen = []
    if question.every:
        if not (chosen := position.present()):
            faults.add(Argument("every"), "no corporation has a station")
    elif question.corporation is not None:
        with faults.at(Argument("corporation")):
            chosen = [corporation_number(question.corporation)]
    elif position.operating is not None:
        chosen = [position.operating]
    elif in_game:
        faults.add("run", "no corporation has floated yet, so none can run")
    else:
        others = f"{Argument('corporation')} or {Argument('every')}"
        faults.add("operating", f'missing; add operating = "MKT", or use {others}')
    faults.refuse()
    return chosen


@dataclass(frozen=True)
class _Asked:
    question: RunQuestion
    position: Position
    game: "Game1870 | None"
    unchanged: Position  # without the what-if tiles and station
    changed: Sequence[int]  # their hexes
    fixed: Sequence[tuple[str, Sequence[str]]]
    cancelled: Callable[[], bool]
    watching: Watching

    def answer(self, corporation: int) -> CorporationAnswer:
        question = self.question
        place: Place = Argument("fixed") if self.fixed else "run"
        try:
            if not question.build and not question.ranks_trains:
                return self._best_run(corporation)
            from analysis.game1870.run.builds import best_builds, trains_on_sale

            ask = best_builds if question.build else trains_on_sale
            place = Argument("build") if question.build else Argument("trains", "sale")
            return ask(question, self.position, self.game, corporation, self.cancelled)
        except InputError as error:
            raise InputError(*(fault.within(place) for fault in error.details)) from None

    def _best_run(self, corporation: int) -> RunAnswer:
        answer = self._search(self.position, corporation, self.fixed)
        if self.changed and not answer.interrupted:
            try:
                before = self._search(self.unchanged, corporation, self.fixed)
            except InputError:  # a fixed route, or the connection, needs the change
                before = self._search(replace(self.unchanged, connection_run=False), corporation)
            answer = replace(answer, unchanged=before.run, interrupted=before.interrupted)
        if self.changed and not answer.interrupted and not answer.is_connection:
            from analysis.game1870.run.builds import connection_after

            connection, interrupted = connection_after(
                self.question, self.position, self.game, corporation, self.cancelled
            )
            answer = replace(answer, connection=connection, interrupted=interrupted)
        return replace(answer, changed=self.changed)

    def _search(
        self, position: Position, corporation: int, fixed: Sequence[tuple[str, Sequence[str]]] = ()
    ) -> RunAnswer:
        started, limit = time.perf_counter(), self.question.time_limit
        with self.watching(CORPORATIONS[corporation] + "'s other trains" * bool(fixed)) as watch:
            run = position.best_run(corporation, fixed, limit, self.cancelled, watch)
        # The search answers Ctrl-C as it does the time limit, with the best run so far.
        interrupted = not run.optimal and (limit is None or time.perf_counter() - started < limit)
        return RunAnswer(
            position,
            corporation,
            run,
            moment=self.game.round if self.game else "",
            in_game=self.game is not None,
            fixed=len(fixed),
            interrupted=interrupted,
            one_of_many=self.question.every,
        )
