"""The input and the settings that produced a result, formatted for the reader of a report."""

import os
from typing import TYPE_CHECKING

from msgspec.structs import fields

from tfidf_cli.ingest.config import PERIODS, InputConfig
from tfidf_cli.output.report import Source
from tfidf_cli.scoring.formulas import COMPONENTS, FORMULAS, Formula

if TYPE_CHECKING:
    from tfidf_cli import Corpus

_MAX_SOURCE_NAMES = 3


def describe_source(paths: list[str], config: InputConfig) -> Source:
    names = [
        "standard input" if path == "-" else os.path.basename(os.path.abspath(path)) or path
        for path in paths[:_MAX_SOURCE_NAMES]
    ]
    omitted_count = len(paths) - len(names)
    columns, periods = [], []
    for argument in config.group_by:
        column, _, period = argument.rpartition(":")
        has_period = bool(column) and period in PERIODS
        columns.append(column if has_period else argument)
        periods.append(period if has_period else None)
    return Source(
        name=", ".join(names) + (f" and {omitted_count:,} more" if omitted_count else ""),
        member_unit="row" if config.text else config.per if config.splits_lines else "document",
        group_columns=tuple(columns),
        period=periods[0] if len(periods) == 1 else None,
        has_path_names=config.per == "folder" or not (config.group_by or config.id),
    )


def describe_settings(corpus: Corpus, formula: Formula, k: int | None) -> dict[str, str]:
    """Return the main settings, and any other that differs from its default."""
    input_config, analysis_config = corpus.config.input_config, corpus.config.chain.config
    preset = FORMULAS[formula.name]
    settings: dict[str, object] = {"formula": formula.name}
    settings |= {part: getattr(formula, part) for part in COMPONENTS if getattr(formula, part) != getattr(preset, part)}
    settings["keywords each"] = k or "all"
    settings |= {name: getattr(analysis_config, name) for name in ("analyzer", "language", "fold")}
    for config in (input_config, analysis_config):
        for field in fields(config):
            if (value := getattr(config, field.name)) != field.default:
                settings[field.name] = value
    if "ngrams" in settings:
        settings["ngrams"] = "-".join(map(str, sorted(set(analysis_config.ngrams))))
    for name in settings.keys() & {"stop_words", "keep_words"}:
        settings[name] = f"{len(getattr(analysis_config, name)):,} added"
    if background := corpus.config.background:
        settings["background"] = f"{background.statistics.document_count:,} documents"
    return {name.replace("_", " "): _format_value(value) for name, value in settings.items()}


def _format_value(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, tuple) else "yes" if value is True else str(value)
