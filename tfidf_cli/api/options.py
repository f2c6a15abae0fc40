"""The API's keyword options, and their resolution into a `CorpusConfig`."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Set
from copy import replace
from typing import Any, TypedDict

from msgspec import Struct

from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.analysis.config import CASES, AnalysisConfig, parse_ngrams
from tfidf_cli.analysis.languages import parse_language
from tfidf_cli.analysis.lexicon import load_built_in_lexicon
from tfidf_cli.analysis.registry import ANALYZERS
from tfidf_cli.config import DfLimit, format_flag, validate_choice, validate_positive
from tfidf_cli.errors import UsageError
from tfidf_cli.index.background import Background
from tfidf_cli.index.background_file import load_background
from tfidf_cli.ingest.config import InputConfig
from tfidf_cli.ingest.list_files import read_word_list
from tfidf_cli.scoring.formulas import FormulaOverrides

type Path = str | os.PathLike[str]
type WordList = Path | Iterable[Path]
"""A file, or a collection in which a `str` is an entry and a `pathlib.Path` is a file."""

_MAX_ENTRY_WORDS = 50
_WORD_LIST_OPTIONS = ("stop_words", "keep_words")


class FormulaOptions(TypedDict, total=False):
    formula: str | None
    tf: str | None
    idf: str | None
    log_base: str | int | None
    norm: str | None


class AnalysisOptions(TypedDict, total=False):
    """The options that a background stores."""

    analyzer: str | None
    language: str | None
    stop_words: WordList | None
    keep_words: WordList | None
    no_stop_words: bool
    fold: str | None
    ngrams: int | str | tuple[int, int] | None
    min_df: int | float | str | None
    max_df: int | float | str | None
    max_terms: int | None


class InputOptions(TypedDict, total=False):
    per: str
    text: str | Iterable[str]
    id: str | None
    group_by: str | Iterable[str] | None
    keep_column: str | Iterable[str]
    input_format: str | None
    include: str | Iterable[str]
    exclude: str | Iterable[str]
    hidden: bool
    no_ignore: bool
    no_code: bool
    encoding: str | None


class TextOptions(FormulaOptions, AnalysisOptions, total=False):
    """The options of `Corpus.from_texts`."""

    case: str | None
    phrases: bool
    tags: bool
    examples: int | None
    background: Path | Background | None
    jobs: int | None
    cluster: str | None


class Options(TextOptions, InputOptions, total=False):
    """The options of `Corpus`."""

    cache: Path | None


class CorpusConfig(Struct, frozen=True, kw_only=True):
    input_config: InputConfig
    chain: AnalysisChain
    formula_overrides: FormulaOverrides
    grouped: bool
    phrases: bool
    """Whether phrases are counted. `tags` implies it."""
    tags: bool
    requires_support: bool
    """Whether `top` applies the minimum support to large groups. `min_df` replaces it."""
    examples: int | None
    background: Background | None
    jobs: int | None
    cluster: str | None
    cache: str | None
    option_files: list[str]
    """The word lists and the background. A directory walk skips them."""


def resolve_options(options: Options, *, has_group_labels: bool = False) -> CorpusConfig:
    """Validate `options` and load the files that they name. `has_group_labels` is for `from_texts(groups=...)`."""
    input_config = InputConfig(**_select_given(options, InputOptions.__optional_keys__))
    grouped = input_config.grouped or has_group_labels
    formula_overrides = FormulaOverrides().update(options)
    formula_overrides.validate(grouped=grouped)
    validate_positive("--jobs", options.get("jobs"))
    validate_positive("--examples", options.get("examples"))

    analysis_options, option_files = _parse_analysis_options(_select_given(options, AnalysisOptions.__optional_keys__))
    background = options.get("background")
    background_name = "the background"
    if background is not None and not isinstance(background, Background):
        (path,) = list_paths([background])
        background, background_name = load_background(path), f"background {path}"
        option_files.append(path)
    if background:
        _validate_against_background(analysis_options, background.chain.config, background_name)
        chain = background.chain
    else:
        fold = ANALYZERS[analysis_options.get("analyzer", "standard")].default_fold
        analysis_options.setdefault("fold", fold)
        chain = AnalysisChain(AnalysisConfig(**analysis_options), load_built_in_lexicon())
    validate_choice("case", options.get("case"), CASES)
    chain = replace(chain, case=options.get("case") or "lower")

    phrases, tags, cache = bool(options.get("phrases")), bool(options.get("tags")), options.get("cache")
    if phrases and tags:
        raise UsageError("--phrases and --tags are mutually exclusive", "Omit one of them")
    if phrases or tags:
        _validate_phrase_analysis(
            "--tags" if tags else "--phrases", chain.config, background_name if background else None
        )
    return CorpusConfig(
        input_config=input_config,
        chain=chain,
        formula_overrides=formula_overrides,
        grouped=grouped,
        phrases=phrases or tags,
        tags=tags,
        requires_support=grouped and "min_df" not in analysis_options,
        examples=options.get("examples"),
        background=background,
        jobs=options.get("jobs"),
        cluster=options.get("cluster"),
        cache=None if cache is None else list_paths([cache])[0],
        option_files=option_files,
    )


def list_paths(paths: Path | Iterable[Path]) -> list[str]:
    try:
        return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    except TypeError as error:
        raise UsageError(f"invalid path: {error}", "Give paths, or use Corpus.from_texts for text") from None


def validate_option_names(options: Mapping[str, object], valid_names: Set[str]) -> None:
    if unknown := sorted(options.keys() - valid_names):
        raise UsageError(f"unknown option {unknown[0]!r}", f"Choose from {', '.join(sorted(valid_names))}")


def _select_given(options: Mapping[str, Any], names: Set[str]) -> dict[str, Any]:
    """Return the options among `names` that are set. None and False leave an option at its default."""
    return {
        name: value for name, value in options.items() if name in names and value is not None and value is not False
    }


def _parse_analysis_options(given: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """Return the given options as `AnalysisConfig` stores them, and the paths of the word lists that were read."""
    validate_choice("analyzer", given.get("analyzer"), ANALYZERS)
    validate_positive("--max-terms", given.get("max_terms"))
    parsers: dict[str, Callable[[Any], Any]] = {
        "language": parse_language,
        "ngrams": parse_ngrams,
        "max_terms": int,
        "min_df": lambda value: str(DfLimit.parse("min_df", value)),
        "max_df": lambda value: str(DfLimit.parse("max_df", value)),
    }
    parsed = {name: parsers[name](value) if name in parsers else value for name, value in given.items()}
    paths: list[str] = []
    for name in _WORD_LIST_OPTIONS:
        entries, list_files = _read_word_lists(parsed.pop(name, ()))
        paths += list_files
        if given.get("analyzer") != "whitespace":
            entries = _split_entries(name, entries)
        if entries:
            parsed[name] = tuple(sorted(entries))
    return parsed, paths


def _read_word_lists(source: WordList) -> tuple[set[str], list[str]]:
    """Return the entries of `source`, and the paths of its files."""
    if isinstance(source, str | os.PathLike) or not isinstance(source, Iterable):
        entries, paths = set(), list_paths(source)
    else:
        items = list(source)
        entries = {item for item in items if isinstance(item, str)}
        paths = list_paths(item for item in items if not isinstance(item, str))
    return entries.union(*map(read_word_list, paths)), paths


def _split_entries(option: str, lines: set[str]) -> set[str]:
    """Split `lines` at commas, semicolons and tabs, which no term contains."""
    entries = {entry.strip() for line in lines for entry in re.split("[,;\t，；、]", line)} - {""}
    for entry in sorted(entries):
        if (word_count := len(entry.split())) > _MAX_ENTRY_WORDS:
            raise UsageError(
                f"{format_flag(option)} entry “{entry[:30]}...” has {word_count} words, more than {_MAX_ENTRY_WORDS}",
                "Put each entry on a line of its own",
            )
    return entries


def _validate_against_background(given: dict[str, Any], stored: AnalysisConfig, background_name: str) -> None:
    for name, value in given.items():
        if value == (stored_value := getattr(stored, name)):
            continue
        flag = format_flag(name)
        if name in _WORD_LIST_OPTIONS:
            entry = min(set(value) ^ set(stored_value))
            message = f"{flag} has {entry!r}, but {background_name} was fitted without it"
            if entry not in value:
                message = f"{flag} lacks {entry!r}, but {background_name} was fitted with it"
            arguments = f"{flag} FILE"
        else:
            fitted = f"with {_format_value(stored_value)!r}" if stored_value else "without it"
            setting = "set" if value is True else repr(_format_value(value))
            message = f"{flag} is {setting}, but {background_name} was fitted {fitted}"
            arguments = flag if value is True else f"{flag} {_format_value(value)}"
        raise UsageError(message, f"Omit {flag}, or rerun `tfidf fit {arguments}`")


def _validate_phrase_analysis(flag: str, config: AnalysisConfig, background_name: str | None) -> None:
    for name in ("analyzer", "ngrams"):
        if (value := getattr(config, name)) != getattr(AnalysisConfig(), name):
            conflict = f"{format_flag(name)} {_format_value(value)}"
            origin = f", which {background_name} was fitted with" if background_name else ""
            raise UsageError(f"{flag} cannot be combined with {conflict}{origin}", f"Omit {flag} or {conflict}")


def _format_value(value: object) -> str:
    """Return an analysis option's value as it is written on the command line."""
    return "-".join(map(str, dict.fromkeys(value))) if isinstance(value, tuple) else str(value)
