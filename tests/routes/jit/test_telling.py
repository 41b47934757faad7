import numba

from routes.jit.records import Record
from routes.jit.telling import heard_by, tell


class Till(Record):
    cash: int


def telling(till, dollars):
    tell(till, 7, dollars, dollars > 0)
    till.cash += dollars


def silent(till, dollars):
    till.cash += dollars


def instructions(function):
    """Of the function's own optimized code, without its name and numba's wrappers."""
    compiled = numba.njit(function)
    compiled(Till().raw, 5)
    [code] = compiled.inspect_llvm().values()
    body = code.partition("\ndefine ")[2].partition("\n}")[0].splitlines()[1:]
    return [line.partition(" = ")[2].split()[:1] or line.split()[:1] for line in body]


def test_an_interpreted_rule_is_heard_only_within_the_block():
    till, heard = Till(), []
    with heard_by(till, lambda *details: heard.append(details)):
        telling(till, 5)
    telling(till, 6)
    assert heard == [(7, 5, True)]


def test_compiled_telling_is_no_code():
    assert ["add"] in instructions(silent)
    assert instructions(telling) == instructions(silent)
