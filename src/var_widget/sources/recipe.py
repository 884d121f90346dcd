"""How a set was searched for, so that the search can be run again. It is plain data, and can be saved."""

from dataclasses import dataclass, field

BOUNDS = ("rashomon_bound", "rashomon_bound_multiplier", "rashomon_bound_adder")  # in treefarms' order


@dataclass(frozen=True)
class TreeRecipe:
    loss: str
    depth_budget: int
    regularization: float
    bound_name: str  # one of BOUNDS
    bound_value: float
    skipped: tuple[str, ...] = ()  # the names of the set's tests that the trees were not offered
    equally_good: float = 0.0  # where `fit` chose the bound: the adder before it was narrowed to a handy size
    min_leaf_rows: int = 1


@dataclass(frozen=True)
class SearchRecipe:
    """The tests are those of the set's schema, and the rows are its training rows."""

    trees: TreeRecipe | None
    max_tests: int = 0  # of a scorecard, if there are any
    class_weight: tuple[float, ...] = ()  # for each class, if they differ
    directions: dict[str, int] = field(default_factory=dict)  # of `monotone=`, for the last class's score
    guessed: tuple[str, ...] = ()  # the columns whose tests were not given, and so can be guessed anew
    missing: str = "fail"
    seed: int = 0
