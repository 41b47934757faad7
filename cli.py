"""The `trunkline` command: parse, call one library function, print.

Each command imports what it needs itself, so that none pays for another's libraries.
"""

import atexit
import gc
import json
import os
import sys
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from analysis.output.pipes import outlast_readers, printing

if TYPE_CHECKING:
    from analysis.output.answers import Answer

Command = Callable[..., Any]


class CountedFlag(click.Option):
    """Gives how often it was typed. Unlike click's `count`, it is still a flag to other tools."""

    def add_to_parser(self, parser: Any, context: click.Context) -> None:
        parser.add_option(obj=self, opts=self.opts, dest=self.name, action="count")

    def type_cast_value(self, context: click.Context, value: Any) -> int:
        return value if isinstance(value, int) else 0


class UserPath(click.Path):
    def convert(self, value: Any, parameter: Any, context: Any) -> Any:
        """A shell leaves the `~` in `--out=~/results` as it is."""
        return super().convert(os.path.expanduser(value), parameter, context)


class OutputPath(UserPath):
    def convert(self, value: Any, parameter: Any, context: Any) -> Any:
        """The file is to be written even if nobody reads what the command prints."""
        outlast_readers()
        return super().convert(value, parameter, context)


PATH = UserPath(path_type=Path)
OUTPUT = OutputPath(path_type=Path, readable=False)


class Trunkline(click.Group):
    """Turns each expected failure into a short message and an exit status."""

    def invoke(self, context: click.Context) -> Any:
        warnings.showwarning = lambda message, *_, **__: self.tell(f"warning: {message}")
        try:
            return super().invoke(context)
        except BrokenPipeError:
            # The reader has all it wants; keep Python from complaining when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except KeyboardInterrupt as stop:
            self.tell(f"\n{str(stop) or 'Stopped.'}")
            context.exit(1)
        except (ValueError, RuntimeError, OSError) as error:
            from sim.errors import InputError, printable
            from sim.trials import GameFailed

            if not isinstance(error, InputError | GameFailed | OSError):
                raise
            for line in printable(error).splitlines():
                self.tell(f"error: {line}")
            context.exit(2 if isinstance(error, InputError) else 1)

    def tell(self, message: str) -> None:
        """Print to standard error, with each argument of a library call named as its flag."""
        from sim.errors import respell_arguments

        known = [
            option
            for command in self.commands.values()
            for option in command.params
            if isinstance(option, click.Option)
        ]
        flags = {str(option.name): option.opts[0] for option in known}
        # A flag's own spelling wins: `bots` is also the name behind --against.
        flags |= {option.opts[0].lstrip("-").replace("-", "_"): option.opts[0] for option in known}
        click.echo(respell_arguments(message, flags), err=True)


def options(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def complete_game(_context: click.Context, _parameter: click.Parameter, begun: str) -> list[Any]:
    from click.shell_completion import CompletionItem

    from sim.title import TITLES

    return [name for name in TITLES if name.startswith(begun)] or [CompletionItem(begun, "file")]


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
force_option = click.option("--force", is_flag=True, help="Replace a file, whatever it holds.")
file_argument = click.argument("file", type=PATH)
moment_options = options(
    click.option("--at", metavar="N|ROUND", help='After action N, or as "OR 5.2" begins.'),
    click.option("--before", type=click.IntRange(0), metavar="N", help="Before action N."),
)

game_argument = click.argument("game", shell_complete=complete_game)
jobs_option = click.option(
    "--jobs", type=int, metavar="N", help="Processes to use; one a core by default."
)
worker_options = options(
    click.option("--seed", type=int, default=1, metavar="N", help="The same seed, the same games."),
    jobs_option,
    click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster instead."),
)
bot_options = options(
    click.option("--bots", metavar="A,B,C,D", help="One for all seats or one a seat; or FILE.py."),
    worker_options,
)
variant_options = options(
    click.option("--rules", metavar="NAME", help="The rule set."),
    click.option("--option", "options", multiple=True, metavar="NAME", help="An optional rule."),
    click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="Change a value."),
    click.option("--variant", type=PATH, metavar="FILE", help="A file of such changes."),
)
simulation_options = options(
    click.option("--games", type=int, metavar="N", help="How many to play in all."),
    click.option("--players", metavar="N", help="How many players; 4 by default."),
    bot_options,
    variant_options,
    click.option(
        "--out", type=OUTPUT, metavar="DIR", help="Keep the rows here, and resume from it."
    ),
    click.option("--export", type=OUTPUT, metavar="DIR", help="Write each game as a record."),
    click.option("--only", type=int, metavar="N", help="Replay just game N."),
    json_option,
)


def print_data(text: str) -> None:
    """What goes to a file or a program is UTF-8, whatever the system's own encoding."""
    with printing():
        is_redirected = hasattr(sys.stdout, "buffer") and not sys.stdout.isatty()
        click.echo(text.encode(errors="replace") if is_redirected else text, nl=False)


def say(answers: Iterable["Answer"], as_json: bool) -> None:
    for answer in answers:
        if as_json:
            print_data(json.dumps(answer.to_json()) + "\n")
        else:
            from analysis.output.terminal import show

            with printing():
                show(answer.render())


@click.group(cls=Trunkline, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="trunkline")
def main() -> None:
    """Best runs, balance and openings for 1870 and Chicago Express.

    \b
    Example:
      trunkline new 1870 > position.toml
      trunkline run position.toml
    """
    # Importing numba makes many objects that last to the end. Searching them for garbage, while
    # they load and again at exit, would take a third of a short command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


@main.command()
@file_argument
@moment_options
@click.option("--corporation", metavar="ID", help="Who runs; the operating one by default.")
@click.option("--all", "every", is_flag=True, help="Every corporation that has a station.")
@click.option(
    "--trains", metavar="4,5|sale", help="Run these instead of its own, or rank those on sale."
)
@click.option(
    "--lay", "lays", multiple=True, metavar="HEX=TILE/ROT", help="What if this lay there."
)
@click.option("--station", metavar="HEX", help="What if it had a station there.")
@click.option("--fix", "fixed", multiple=True, metavar="TRAIN:STOP-STOP", help="Keep this route.")
@click.option("--build", is_flag=True, help="Find the best tiles and station too.")
@click.option("--time-limit", type=float, metavar="S", help="Then give the best found so far.")
@click.option("--map", "picture", type=OUTPUT, metavar="OUT", help="Draw it, as .png or .svg.")
@click.option("--save", type=OUTPUT, metavar="OUT", help="Keep the what-ifs; OUT may be FILE.")
@force_option
@json_option
def run(as_json: bool, **question: Any) -> None:
    """Find the best run in a position, a game or a .jsonl batch.

    \b
    Example:
      trunkline run examples/position.toml --map run.png
    """
    from analysis.games.run import best_runs
    from analysis.games.run_question import RunRequest

    say(best_runs(RunRequest(**question)), as_json)


@main.command()
@game_argument
@click.argument("out", type=PATH, required=False)
@click.option(
    "--players", metavar="NAMES", help="A whole game at its start, for `play`: Ann,Bo,Cy."
)
def new(game: str, out: Path | None, players: str | None) -> None:
    """Write a commented file to edit, to OUT or to standard output.

    \b
    Example:
      trunkline new 1870 position.toml
    """
    from analysis.games.new import new_file

    print_data(new_file(game, out, players))


@main.command()
@file_argument
@moment_options
@click.option("--map", "picture", type=OUTPUT, metavar="OUT", help="Draw it, as .png or .svg.")
@click.option("--save", type=OUTPUT, metavar="OUT", help="Write the state, as .toml or .json.")
@force_option
@json_option
def show(as_json: bool, **question: Any) -> None:
    """Show the state of a game.

    \b
    Example:
      trunkline show examples/game.json --at "OR 3.1" --map board.png
    """
    from analysis.games.show import show_state

    say([show_state(**question)], as_json)


@main.command()
@file_argument
@click.option("--log", is_flag=True, help="Tell the game in words, with every payment.")
@click.option("--csv", type=OUTPUT, metavar="OUT", help="Write one row for each action.")
@click.option("--plot", type=OUTPUT, metavar="OUT", help="Draw it, as .png or .svg.")
@force_option
@json_option
def history(as_json: bool, **question: Any) -> None:
    """Read a game's log, or follow worth, cash and prices.

    \b
    Example:
      trunkline history examples/game.json --plot history.png
    """
    from analysis.games.history import game_history

    say(game_history(each_action=as_json, **question), as_json)


@main.command()
@file_argument
@moment_options
@click.option("--decisions", is_flag=True, help="Weigh every decision, and not only the runs.")
@click.option("--player", metavar="NAME", help="Only this player's decisions.")
@click.option("--html", type=OUTPUT, metavar="OUT", help="Write it as a page, with maps.")
@force_option
@click.option("--bots", metavar="BOT", help="The learned bot that weighs the decisions.")
@worker_options
@json_option
def review(as_json: bool, **question: Any) -> None:
    """Find the runs that fell short, or the costliest decisions.

    Chicago Express has no runs, so its review is always of the decisions.

    \b
    Example:
      trunkline review examples/game.json --html review.html
    """
    from analysis.games.review import review_game

    say(review_game(line_by_line=as_json, **question), as_json)


@main.command()
@file_argument
@click.argument("actions", nargs=-1)
@click.option("--undo", cls=CountedFlag, is_flag=True, help="Take back an action; repeat for more.")
@click.option("--bots", metavar="me,B,C,D", help="Who plays each seat; bots play until `me` must.")
@json_option
def play(as_json: bool, **question: Any) -> None:
    """Apply actions to a saved game; with none, list the legal ones.

    \b
    Example:
      trunkline new 1870 table.toml --players Ann,Bo,Cy
      trunkline play table.toml "bid MKT 165" pass
    """
    from analysis.games.play import play_actions

    say([play_actions(**question)], as_json)


@main.command()
@click.argument("file", type=PATH, required=False)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="The last one by default."
)
@click.option("--host", metavar="ADDRESS", help="Listen there for phones: 0.0.0.0 for any network.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--new-address", is_flag=True, help="Make the file's last address stop working.")
def board(
    file: Path | None, port: int, host: str | None, no_browser: bool, new_address: bool
) -> None:
    """Serve a page on which to click through a position or a game.

    \b
    Example:
      trunkline board table.toml --host 0.0.0.0
    """
    from analysis.board.server.serving import open_board

    with open_board(file, host, port, new_address=new_address) as server:
        click.echo(server.addresses[0])
        click.echo(server.directions(for_phones=bool(host)), err=True)
        server.serve_until_stopped(open_browser=not no_browser)
    if server.desk.is_still_working:
        os._exit(0)  # everything is saved, and an ordinary exit would crash the compiler


@main.command()
@click.argument("game", metavar="GAME|FILE", shell_complete=complete_game)
@moment_options
@simulation_options
def simulate(as_json: bool, **study: Any) -> None:
    """Let bots play whole games, or play on from a file.

    \b
    Example:
      trunkline simulate 1870 --games 200 --bots standard,greedy,greedy,greedy --out results/bots
    """
    import analysis

    say([analysis.simulate(analysis.Study(**study))], as_json)


@main.command()
@click.argument("paths", metavar="FILE_OR_FOLDER...", type=PATH, nargs=-1, required=True)
@click.option("--out", type=OUTPUT, metavar="DIR", help="Keep the rows here, for `report`.")
@jobs_option
@json_option
def stats(as_json: bool, **question: Any) -> None:
    """Sum up recorded games, in the tables of `simulate`.

    \b
    Example:
      trunkline stats examples/game.json --out results/real
    """
    import analysis

    say([analysis.stats(**question)], as_json)


@main.command()
@game_argument
@click.option("--precision", type=float, metavar="P", help="Play until edges are within P points.")
@click.option("--compare", is_flag=True, help="Show the variant beside the standard game.")
@click.option("--styles", is_flag=True, help="Repeat with each style of bot.")
@click.option("--sweep", metavar="KEY=A,B,C", help="Repeat for each value of a setting.")
@click.option("--solve", metavar="price|revenue", help="Find a balanced set; needs --out.")
@click.option("--bound", "bounds", multiple=True, metavar="ITEM=LOW-HIGH", help="Limit --solve.")
@click.option("--plot", type=OUTPUT, metavar="OUT", help="Draw the edges, as .png or .svg.")
@force_option
@simulation_options
def balance(as_json: bool, **study: Any) -> None:
    """Measure the edge of each private or share, or balance them.

    --players may list several counts: 3,4,5.

    \b
    Example:
      trunkline balance 1870 --set privates.GRSC.revenue=50 --compare --games 2000
    """
    import analysis

    own = ("precision", "compare", "styles", "sweep", "solve", "bounds", "plot", "force")
    question = {name: study.pop(name) for name in own}
    say([analysis.measure_balance(analysis.Study(**study), **question)], as_json)


@main.command()
@click.argument("game", metavar="GAME|FILE", shell_complete=complete_game)
@click.argument("plans", type=PATH, required=False)
@click.option(
    "--seat", type=int, metavar="N", help="Who follows the lines; by default, who is to act."
)
@moment_options
@simulation_options
def openings(as_json: bool, plans: Path | None, seat: int | None, **study: Any) -> None:
    """Find what to open: in a game of yours, or with each private.

    A plan file compares your own lines in place of the usual ones.

    \b
    Example:
      trunkline openings examples/game.json --at "SR 1" --games 400
    """
    import analysis

    say([analysis.compare_openings(analysis.Study(**study), plans, seat)], as_json)


@main.command()
@file_argument
@moment_options
@click.option("--timeline", type=OUTPUT, metavar="OUT", help="Draw the chances through the game.")
@force_option
@simulation_options
def odds(as_json: bool, file: Path, timeline: Path | None, force: bool, **study: Any) -> None:
    """Give each player's chance to win, and spread of final worth.

    \b
    Example:
      trunkline odds examples/game.json --at "OR 3.1"
    """
    import analysis

    say([analysis.estimate_odds(analysis.Study(file, **study), timeline, force)], as_json)


@main.command()
@file_argument
@moment_options
@click.option("--seconds", type=float, metavar="S", help="How long to think; 5 by default.")
@click.option("--playouts", type=int, metavar="N", help="Or so many in all, to repeat exactly.")
@click.option("--try", "tries", multiple=True, metavar="ACTION", help="Add an idea of your own.")
@bot_options
@json_option
def advise(
    as_json: bool,
    file: Path,
    seconds: float | None,
    playouts: int | None,
    tries: tuple[str, ...],
    **study: Any,
) -> None:
    """Rank the choices of whoever must act, by playing each one out.

    \b
    Example:
      trunkline advise examples/game.json --at "SR 3" --seconds 5 --try pass
    """
    import analysis

    say([analysis.advise(analysis.Study(file, **study), seconds, playouts, tries)], as_json)


@main.command()
@click.argument("game", metavar="GAME|VARIANT", shell_complete=complete_game)
@click.option(
    "--out", type=OUTPUT, required=True, metavar="MODEL.npz", help="Keep it here; resumes."
)
@click.option("--minutes", type=float, metavar="N", help="How long to learn; 5 by default.")
@click.option("--games", type=int, metavar="N", help="Or from how many games.")
@click.option("--from", "start", metavar="BOT|MODEL.npz", help="Start from this, not `expert`.")
@click.option("--from-scratch", is_flag=True, help="Start from a network that knows nothing.")
@click.option("--against", "bots", metavar="BOT", help="Learn to beat this one bot.")
@click.option("--teachers", metavar="BOT,BOT", help="Learn these bots' average judgement.")
@click.option("--plans", type=PATH, metavar="FILE", help="Practise these openings.")
@click.option("--players", metavar="N,N", help="Learn only these player counts.")
@variant_options
@click.option("--exam-games", type=click.IntRange(0), metavar="N", help="For each measure of it.")
@click.option("--plot", type=OUTPUT, metavar="OUT", help="Draw its strength, as .png or .svg.")
@force_option
@worker_options
@json_option
def train(
    as_json: bool,
    minutes: float | None,
    start: str | None,
    from_scratch: bool,
    teachers: str | None,
    plans: Path | None,
    exam_games: int | None,
    plot: Path | None,
    force: bool,
    **study: Any,
) -> None:
    """Teach a bot by self-play, for use with --bots MODEL.npz.

    \b
    Example:
      trunkline train chicago-express --set dials.auction=4 --minutes 2 --out four.npz
    """
    from analysis.studies.study import Study
    from analysis.studies.train import train_model

    names = [name.strip() for name in teachers.split(",")] if teachers else []
    trained = train_model(
        Study(**study), minutes, start, from_scratch, exam_games, plot, force, names, plans
    )
    say([trained], as_json)


@main.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--beside", type=PATH, metavar="DIR", help="Set another result folder beside it.")
@force_option
@json_option
def report(as_json: bool, folder: Path, force: bool, beside: Path | None) -> None:
    """Turn a result folder into DIR/report.html and CSV tables.

    \b
    Example:
      trunkline simulate 1870 --games 200 --out results/first
      trunkline report results/first
    """
    import analysis

    say([analysis.write_report(folder, force, beside)], as_json)


@main.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script for Tab completion in a shell.

    \b
    Example:
      eval "$(trunkline completion bash)"
    """
    from click.shell_completion import get_completion_class

    script = get_completion_class(shell)
    assert script
    print_data(script(main, {}, "trunkline", "_TRUNKLINE_COMPLETE").source() + "\n")
