"""The commands. One that reads a corpus returns whether all of its input was readable."""

from contextlib import suppress
from typing import Any

import click

from tfidf_cli.cli.flags import resolve_flags
from tfidf_cli.cli.invocation import run_query, save_background
from tfidf_cli.cli.options import (
    PHRASE_OPTIONS,
    UNCHECKED_PATH,
    Option,
    build_examples_option,
    build_limit_options,
    build_output_options,
    define_command,
)
from tfidf_cli.config import MATRIX_VALUES
from tfidf_cli.output.report import SymbolTable
from tfidf_cli.output.terminal.grid import print_table
from tfidf_cli.scoring.formulas import FORMULAS, IDF, NORMS, TF


@define_command(
    "top",
    *build_limit_options("keywords per document; default 10"),
    *PHRASE_OPTIONS,
    build_examples_option("keyword"),
    *build_output_options("top"),
    Option("--wide", "Write one row per document, with its keywords joined by '; '."),
    Option("--keep-column COLUMN", "Copy this source column to each row's record. Repeatable.", multiple=True),
    examples=[
        "tfidf top -k 5 docs/",
        "git ls-files '*.txt' | tfidf top --files-from - -f json",
        "tfidf top reviews.csv --text review --group-by stars --phrases --examples 3 -o report.html",
        "tfidf top tickets.xlsx --text body --group-by opened:month --tags",
        "tfidf top tickets.xlsx --text body --keep-column owner --wide -o tagged.csv",
    ],
)
def run_top(**flags: Any) -> bool:
    """Rank the keywords of each document or group.

    A PATH is a file, a directory, or - for standard input.
    """
    config = resolve_flags("top", **flags)
    return run_query(config, lambda corpus: corpus.top(config.k))


@define_command(
    "explain",
    click.Argument(["term"]),
    *build_limit_options("documents; default all, or 5 in a table"),
    *PHRASE_OPTIONS,
    *build_output_options("explain"),
    examples=["tfidf explain coral docs/", 'tfidf explain "heat waves" docs/ --phrases'],
)
def run_explain(term: str, **flags: Any) -> bool:
    """Show how a term's score is computed, or why it has none.

    Prints the arithmetic for each document that contains TERM.
    """
    config = resolve_flags("explain", subject=term, **flags)
    return run_query(config, lambda corpus: corpus.explain(term, config.k))


@define_command(
    "terms",
    *build_limit_options("terms; default all, or 50 in a table"),
    *PHRASE_OPTIONS,
    *build_output_options("terms"),
    examples=["tfidf terms docs/ --phrases -k 20", "tfidf terms docs/ --min-df 80% -o stop.txt"],
)
def run_terms(**flags: Any) -> bool:
    """List the vocabulary by descending document frequency.

    With --phrases or --tags, it lists the themes of the whole corpus.
    """
    config = resolve_flags("terms", **flags)
    return run_query(config, lambda corpus: corpus.terms(config.k))


@define_command(
    "matrix",
    Option("--values KIND", "The value of each cell; default tfidf.", MATRIX_VALUES, default="tfidf"),
    *build_output_options("matrix"),
    examples=["tfidf matrix lesson/ --values count", "tfidf matrix test/ --background train.tfidf -o test.npz"],
)
def run_matrix(values: str, **flags: Any) -> bool:
    """Write the document-term matrix.

    It has a row for each document and a column for each term, in code-point order.
    """
    return run_query(resolve_flags("matrix", matrix_values=values, **flags), lambda corpus: corpus.matrix(values))


@define_command(
    "fit",
    Option("-o --output FILE", "Write atomically to this file. Required.", type=UNCHECKED_PATH, required=True),
    examples=["tfidf fit tickets/ -o tickets.tfidf", "tfidf top new.txt --background tickets.tfidf"],
)
def run_fit(**flags: Any) -> bool:
    """Save a corpus's statistics as a background for other documents.

    The file contains N, each term's df and count, and the analysis settings. The formula is chosen when it is used.
    """
    save_background(resolve_flags("fit", **flags))
    return True


@define_command(
    "search",
    click.Argument(["query"]),
    *build_limit_options("documents; default 10"),
    build_examples_option("match"),
    *build_output_options("search"),
    examples=[
        'tfidf search "heat wave" docs/ --examples 2',
        "tfidf search refund tickets.csv --text body --id ticket",
    ],
)
def run_search(query: str, **flags: Any) -> bool:
    """Rank the documents that match a query.

    Sums each document's BM25 scores for the terms of QUERY. With another formula, it ranks by cosine similarity.
    """
    config = resolve_flags("search", subject=query, **flags)
    return run_query(config, lambda corpus: corpus.search(query, config.k))


@define_command(
    "similar",
    click.Argument(["document"], type=UNCHECKED_PATH),
    *build_limit_options("documents; default 10"),
    *build_output_options("similar"),
    examples=["tfidf similar docs/reefs.txt docs/", "tfidf similar T-1042 tickets.csv --text body --id ticket"],
)
def run_similar(document: str, **flags: Any) -> bool:
    """Rank the documents by cosine similarity to one document.

    DOCUMENT is a document's name, any path to a file of the corpus, or a file outside it.
    """
    config = resolve_flags("similar", subject="<stdin>" if document == "-" else document, query_path=document, **flags)
    return run_query(config, lambda corpus: corpus.similar(document, config.k))


@define_command(
    "related",
    *build_limit_options("related documents per document; default 10"),
    Option("--min-score X", "Keep only the pairs whose similarity is at least X.", type=click.FLOAT),
    *build_output_options("related"),
    examples=["tfidf related posts/ -k 5 -f json", "tfidf related tickets.csv --text body --min-score 0.9"],
)
def run_related(min_score: float | None, **flags: Any) -> bool:
    """List the nearest neighbors of every document.

    The scores are those of `similar`. A --min-score near 1 finds near-duplicates.
    """
    config = resolve_flags("related", **flags)
    empty_note = f"no pair of documents scores at least {min_score}" if min_score else "no two documents share a term"
    return run_query(config, lambda corpus: corpus.related(config.k, min_score=min_score), empty_note)


@click.command("formulas")
def print_formulas() -> None:
    """List the formulas and their definitions."""
    symbols = SymbolTable(count="c")
    document_formulas, group_formulas = [], []
    for name, formula in FORMULAS.items():
        if not formula.for_groups:
            document_formulas.append([name, formula.tf, formula.idf, formula.log_base, formula.norm, formula.same_as])
        else:
            group_formulas.append([name, formula.text.format_map(symbols), formula.same_as])
    with suppress(BrokenPipeError):
        print_table(
            "Formulas: score = tf × idf / norm",
            ["--formula", "--tf", "--idf", "--log-base", "--norm", "Same as"],
            document_formulas,
        )
        print_table(
            "tf: c is the term's count, and L the document's length in terms",
            ["--tf", "tf"],
            [[name, function.text.format_map(symbols)] for name, function in TF.items()],
        )
        print_table(
            "idf: N is the number of documents, and df the number that contain the term",
            ["--idf", "idf"],
            [[name, function.text.format_map(symbols)] for name, function in IDF.items()],
        )
        print_table("norm: over the document's terms; 0 counts as 1", ["--norm", "norm"], list(NORMS.items()))
        print_table("For groups (--group-by, --per folder)", ["--formula", "score", "Same as"], group_formulas)


COMMANDS = [run_top, run_explain, run_terms, run_matrix, run_fit, run_search, run_similar, run_related, print_formulas]
