"""The formula tables. `--help` imports this module, so it must not import NumPy or Arrow."""

from collections.abc import Callable, Collection, Mapping
from copy import replace
from enum import StrEnum, auto
from string.templatelib import Template
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

from tfidf_cli.config import format_flag, validate_choice
from tfidf_cli.errors import UsageError

if TYPE_CHECKING:
    from tfidf_cli.scoring.variables import PostingVariables, TermVariables

type Numbers = Any
"""A NumPy array, or a scalar that applies to every entry."""
type Logarithm = Callable[[Numbers], Numbers]


class Variable(StrEnum):
    """An input of a formula. Its value is the name of an attribute of `PostingVariables`."""

    COUNT = auto()
    LENGTH = auto()
    POSITION = auto()
    N = auto()
    DF = auto()
    CLAMPED_DF = auto()
    LARGEST_COUNT = auto()
    MEAN_LENGTH = auto()
    TOTAL_COUNT = auto()
    REST_COUNT = auto()
    REST_LENGTH = auto()


V = Variable


class WeightFunction[Variables](Struct, frozen=True):
    """A tf or idf function: its notation, which interpolates each `Variable` that it reads, and its implementation."""

    template: Template
    compute: Callable[[Variables, Logarithm], Numbers]

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.template.values

    @property
    def text(self) -> str:
        return self.format_text()

    def format_text(self, substitutions: Mapping[Variable, str] = {}, log_name: str = "log") -> str:
        """Return the notation as a `str.format` string. A variable becomes `{name}`, or its `substitutions` entry."""
        fields = {V.CLAMPED_DF: "{df}", **substitutions}
        return "".join(
            item.replace("log(", f"{log_name}(")
            if isinstance(item, str)
            else fields.get(item.value, f"{{{item.value}}}")
            for item in self.template
        )


TF: dict[str, WeightFunction[PostingVariables]] = {
    "count": WeightFunction(t"{V.COUNT}", lambda term, log: term.count),
    "relative": WeightFunction(t"{V.COUNT} / {V.LENGTH}", lambda term, log: term.count / term.length),
    "max": WeightFunction(t"{V.COUNT} / {V.LARGEST_COUNT}", lambda term, log: term.count / term.largest_count),
    "log": WeightFunction(t"1 + log({V.COUNT})", lambda term, log: 1 + log(term.count)),
    "binary": WeightFunction(t"1", lambda term, log: term.count > 0),
    "augmented": WeightFunction(
        t"0.5 + 0.5 × {V.COUNT} / {V.LARGEST_COUNT}", lambda term, log: 0.5 + 0.5 * term.count / term.largest_count
    ),
    # Lucene's form, with k1 = 1.5 and b = 0.75, as in bm25s.
    "bm25": WeightFunction(
        t"{V.COUNT} / ({V.COUNT} + 1.5 × (0.25 + 0.75 × {V.LENGTH} / {V.MEAN_LENGTH}))",
        lambda term, log: term.count / (term.count + 1.5 * (0.25 + 0.75 * term.length / term.mean_length)),
    ),
    "positional": WeightFunction(
        t"{V.COUNT} × √(20 / (20 + min({V.POSITION}, 1000)))",
        lambda term, log: term.count * (20 / (20 + term.position.clip(max=1000))) ** 0.5,
    ),
}

IDF: dict[str, WeightFunction[TermVariables]] = {
    "none": WeightFunction(t"1", lambda term, log: term.df >= 0),
    "plain": WeightFunction(t"log({V.N} / {V.CLAMPED_DF})", lambda term, log: log(term.n / term.clamped_df)),
    "smooth": WeightFunction(t"log(({V.N} + 1) / ({V.DF} + 1))", lambda term, log: log((term.n + 1) / (term.df + 1))),
    "plus-one": WeightFunction(t"log({V.N} / ({V.DF} + 1))", lambda term, log: log(term.n / (term.df + 1))),
    "sklearn": WeightFunction(
        t"log(({V.N} + 1) / ({V.DF} + 1)) + 1", lambda term, log: log((term.n + 1) / (term.df + 1)) + 1
    ),
    "sklearn-unsmoothed": WeightFunction(
        t"log({V.N} / {V.CLAMPED_DF}) + 1", lambda term, log: log(term.n / term.clamped_df) + 1
    ),
    "probabilistic": WeightFunction(
        t"max(0, log(({V.N} - {V.CLAMPED_DF}) / {V.CLAMPED_DF}))",
        lambda term, log: log(((term.n - term.clamped_df) / term.clamped_df).clip(min=1)),
    ),
    "bm25": WeightFunction(
        t"log(1 + ({V.N} - {V.DF} + 0.5) / ({V.DF} + 0.5))",
        lambda term, log: log(1 + (term.n - term.df + 0.5) / (term.df + 0.5)),
    ),
}

# `--idf` does not offer the class-based idf, which is defined only for groups.
_ALL_IDF: dict[str, WeightFunction[TermVariables]] = IDF | {
    "class-based": WeightFunction(
        t"log(1 + floor({V.MEAN_LENGTH}) / {V.TOTAL_COUNT})",
        lambda term, log: log(1 + int(term.mean_length) / term.total_count),
    )
}

LOG_BASES = {"e": "ln", "2": "log2", "10": "log10"}
NORMS = {"none": "1", "l1": "Σ |tf × idf|", "l2": "√Σ (tf × idf)²"}
COMPONENTS: dict[str, Collection[str]] = {"tf": TF, "idf": IDF, "log_base": LOG_BASES, "norm": NORMS}
"""The choices of each option that replaces one component of a formula."""


class Formula(Struct, frozen=True):
    name: str
    tf: str
    idf: str
    log_base: str
    norm: str
    same_as: str
    """The reference implementation or source."""
    for_groups: bool = False
    """Whether it requires groups. Such a formula accepts no component option."""
    scorer: Literal["tfidf", "log-likelihood"] = "tfidf"
    query_scoring: Literal["cosine", "sum"] = "cosine"
    """How `search` combines a document's scores for the terms of the query."""

    @property
    def tf_function(self) -> WeightFunction[PostingVariables]:
        return TF[self.tf]

    @property
    def idf_function(self) -> WeightFunction[TermVariables]:
        return _ALL_IDF[self.idf]

    @property
    def text(self) -> str:
        """The score before normalization, as a `str.format` string."""
        if self.scorer == "log-likelihood":
            return "signed G² of the term's count in the group and in the rest"
        functions = self.tf_function, self.idf_function
        return " × ".join(function.format_text(log_name=LOG_BASES[self.log_base]) for function in functions)


FORMULAS = {
    formula.name: formula
    for formula in [
        Formula("sklearn", "count", "sklearn", "e", "l2", "scikit-learn's TfidfVectorizer()"),
        Formula("classic", "relative", "plain", "e", "none", "tidytext"),
        Formula("raw", "count", "plain", "10", "none", "quanteda"),
        Formula("smooth", "relative", "smooth", "10", "none", "a common tutorial form"),
        Formula("plus-one", "relative", "plus-one", "e", "none", "a common tutorial form; can be negative"),
        Formula("gensim", "count", "plain", "2", "l2", "gensim's TfidfModel()"),
        Formula("bm25", "bm25", "bm25", "e", "none", "bm25s's default", query_scoring="sum"),
        Formula("positional", "positional", "sklearn", "e", "l2", "sklearn, weighted toward early terms"),
        # G² compares a group with the other groups, so a query has no vector of its own.
        Formula("keyness", "count", "none", "e", "none", "Dunning's log-likelihood G²", True, "log-likelihood", "sum"),
        Formula("c-tf-idf", "relative", "class-based", "e", "none", "BERTopic", for_groups=True),
    ]
}
DEFAULT_FORMULA, DEFAULT_GROUP_FORMULA, DEFAULT_SEARCH_FORMULA = "sklearn", "keyness", "bm25"


class FormulaOverrides(Struct, frozen=True):
    """The formula options as given. None leaves the command's default in effect."""

    formula: str | None = None
    tf: str | None = None
    idf: str | None = None
    log_base: str | None = None
    norm: str | None = None

    @property
    def components(self) -> dict[str, Any]:
        return {name: value for name in COMPONENTS if (value := getattr(self, name)) is not None}

    def update(self, options: Mapping[str, object]) -> FormulaOverrides:
        """Return a copy with the formula options among `options` applied. `formula` also resets the components."""
        given = {name: str(options[name]) for name in ("formula", *COMPONENTS) if options.get(name) is not None}
        return replace(FormulaOverrides() if "formula" in given else self, **given)

    def validate(self, *, grouped: bool) -> None:
        validate_choice("formula", self.formula, FORMULAS)
        for name, value in self.components.items():
            validate_choice(name, value, COMPONENTS[name])
        if self.formula is None or not FORMULAS[self.formula].for_groups:
            return
        if not grouped:
            raise UsageError(f"--formula {self.formula} requires groups", "Add --group-by COLUMN or --per folder")
        if self.components:
            flags = " and ".join(map(format_flag, self.components))
            raise UsageError(f"--formula {self.formula} does not accept {flags}", f"Omit {flags}, or --formula")

    def resolve(self, default: str) -> Formula:
        return replace(FORMULAS[self.formula or default], **self.components)
