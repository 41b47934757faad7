import pytest

from routes import best_run
from routes.jit import records
from routes.jit.compiling import kernel
from routes.jit.records import Record
from routes.jit.tables import Table, make_room, table
from routes.search import solving
from routes.search.linear.cutting import Cutting
from sim.game1870.rules.scratch import Scratch
from tests.routes.graphs import lattice

MB = 1 << 20


class Fare(Record):
    stops: int
    dollars: float


class Ledger(Record):
    size: int
    fares: Table[Fare] = table(Fare)


class Office(Record):
    year: int
    ledgers: list[Ledger] = records.records(Ledger, 2)


@kernel("the ledger")
def enter(ledger, count):
    make_room(ledger.fares, ledger.size + count)
    for index in range(ledger.size, ledger.size + count):
        ledger.fares[index].dollars += index / 2
    ledger.size += count


@pytest.mark.parametrize("enter", [enter, enter.__wrapped__], ids=["compiled", "interpreted"])
def test_a_table_keeps_its_rows_as_it_grows(enter):
    ledger = Ledger()
    for count in (1, 1, 1, 500, 3):
        enter(ledger, count)
    with pytest.raises(MemoryError):
        enter(ledger, 1 << 57)
    assert [ledger.fares[index].dollars for index in range(506)] == [n / 2 for n in range(506)]
    assert 506 <= ledger.fares.room < 2 * 506


def test_a_table_is_freed_with_the_last_view_of_its_record(monkeypatch):
    freed = []
    monkeypatch.setattr(records._Workspace.__del__, "__defaults__", (freed.append,))
    ledger = Office().ledgers[1]
    enter(ledger, 3)
    address = ledger.fares.address
    assert address not in freed
    del ledger
    assert address in freed


def mapped(record):
    """The record's bytes and those of its tables."""

    def in_tables(part):
        if isinstance(part, Table):
            return part.room * part.dtype["kind"].base.itemsize
        inner = [getattr(part, name) for name in part.dtype.names if part.dtype[name].names]
        return sum(map(in_tables, inner))

    return record.dtype.itemsize + in_tables(record)


def test_workspaces_are_sized_to_the_job(monkeypatch):
    """Windows charges a process for all that it maps, touched or not."""
    assert mapped(Scratch()) < 20 * MB
    assert mapped(Cutting()) < 15 * MB
    monkeypatch.setattr(solving, "_reused", type(solving._reused)())
    best_run(lattice(4, 4), [3, 2])
    assert mapped(solving.ready_search()) < 20 * MB
    monkeypatch.setattr(solving, "_HEAD_START", 1)
    best_run(lattice(7, 7), ["D", 4])
    assert Cutting.dtype.itemsize < mapped(solving._reused.cutting) < 25 * MB
