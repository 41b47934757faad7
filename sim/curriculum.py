"""What a title tells the trainer about itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from sim.game import Setup
from sim.input_names import InputNames

MODEL_ENDING = ".npz"


def is_model_file(bot: str) -> bool:
    return bot.lower().endswith(MODEL_ENDING)


def shipped_models(folder: Path) -> dict[str, Path]:
    """A title's learned bots by name: `expert`, then its siblings."""
    return dict(sorted((file.stem, file) for file in folder.glob(f"*{MODEL_ENDING}")))


@dataclass(frozen=True)
class Curriculum:
    title: str
    shipped: Mapping[str, Path]  # the learned bots by name, the default first
    sparring_bots: Sequence[str]  # other bots that it meets in training
    # The parts of the games with other bots in them, so that no truce goes unpunished.
    with_earlier_self: float
    with_sparring_bots: float
    inputs: InputNames  # an input that comes to mean something else takes a new name
    railways: int
    widths: tuple[int, int]  # of a railway's two layers, to which training grows a network
    # A railway's inputs whose future the network also learns, which says more than a result.
    foretold: Sequence[str]
    unit: int  # dollars, about the usual gap between two players' final worths
    policy: Mapping[str, float]  # the fields of `PolicySettings`
    varied_setup: Callable[[Random], Setup]  # any that a study might ask for
    unfamiliar_keys: Callable[[Setup], list[str]]  # of settings far from all of those
    pace: int  # roughly how many games one core plays in a second
    games_per_task: int  # about a third of a second of play
    td_lambda: float  # the part of a state's target that comes from later states than the next
    # The part of a game's states that are learned from, since neighbours say the same: in its
    # first tenth, where few choices count for much, and later.
    kept: tuple[float, float]
    reuse: float  # how often each is learned from, on average: more where games are slow to play
    exploration_rate: float
    tolerance: float  # each choice in training has from one to ten times this
    comparison_weight: float  # of the loss on comparisons, beside that on single states
    apprentice_games: int  # from scratch, trust in the rules of thumb fades over so many
    evaluation_games: int  # for one point of a training's strength curve

    def is_learned(self, bot: str) -> bool:
        return bot in self.shipped or is_model_file(bot)
