"""The benchmark cases, by suite."""

import sys

from cases import CALL_SPEED, MEMORY, SPEED, TIME, TIME_PER_GIGABYTE, Case, Metric
from encoders import STORAGE_ENCODERS, TABLE_ENCODERS
from inputs import DOCUMENT_SUFFIXES
from jobs import (
    BASELINE_TFIDF,
    BENCHMARK_DIRECTORY,
    MARKITDOWN_PYTHON,
    SCRATCH,
    TFIDF,
    Job,
    create_api_job,
    create_cached_job,
    create_peer_job,
    create_tfidf_job,
    create_top_job,
)

TOP_LONG = create_top_job("long")
TOP_SHORT = create_top_job("short.txt --per line")
TOP_CSV = create_top_job("short.csv --text text")
TOP_PIPE = create_top_job("- --per line", piped_input="short.txt")
TOP_JOBS = {"long": TOP_LONG, "short.txt": TOP_SHORT}
FIT_LONG = create_tfidf_job(f"fit long -o {SCRATCH}/long.tfidf")
TOP_SAMPLE = Job("`tfidf top sample_corpus`", (TFIDF, "top", str(BENCHMARK_DIRECTORY.parent / "sample_corpus")))
IMPORT_SKLEARN = Job(
    "importing `TfidfVectorizer`", (sys.executable, "-c", "from sklearn.feature_extraction.text import TfidfVectorizer")
)
SINGLE_FILE = "long/python/library/bisect.rst.txt"


def create_engine_jobs(input_name: str) -> list[Job]:
    return [create_peer_job("Polars", input_name), create_peer_job("DuckDB", input_name)]


def create_relative_case(arguments: str, baseline: Job, metric: Metric = TIME) -> Case:
    """Compare `tfidf ARGUMENTS` with `baseline`."""
    return Case(f"`{arguments.replace(SCRATCH + '/', '')}`", create_tfidf_job(arguments), [baseline], metric)


HEADLINE = [
    *(
        Case(f"`{name}`", job, create_engine_jobs(name), metric)
        for metric in [SPEED, MEMORY]
        for name, job in TOP_JOBS.items()
    ),
    *(Case(f"`{name}`", job, [create_peer_job("scikit-learn", name)], SPEED) for name, job in TOP_JOBS.items()),
]

STARTUP = [
    Case("`top sample_corpus`", TOP_SAMPLE, [IMPORT_SKLEARN], TIME),
    create_relative_case("--help", IMPORT_SKLEARN),
]
if BASELINE_TFIDF:
    TOP_SAMPLE_BASELINE = Job("another version", (BASELINE_TFIDF, *TOP_SAMPLE.command[1:]))
    STARTUP.append(Case("`top sample_corpus`", TOP_SAMPLE, [TOP_SAMPLE_BASELINE], TIME))

FORMATS = [
    Case("`html`", create_top_job("html"), [create_peer_job("BeautifulSoup", "html")], SPEED),
    Case("`chinese`", create_top_job("chinese"), [create_peer_job("jieba", "chinese")], SPEED),
    *(
        Case(f"500 `.{suffix}` files", create_top_job(f"documents-{suffix}"), [create_top_job("documents-txt")], TIME)
        for suffix in DOCUMENT_SUFFIXES
        if suffix != "txt"
    ),
    # markitdown reads none of the other office formats.
    *(
        Case(
            f"500 `.{suffix}` files, against markitdown",
            create_top_job(f"documents-{suffix}"),
            [create_peer_job("markitdown", f"documents-{suffix}", MARKITDOWN_PYTHON)],
            SPEED,
        )
        for suffix in ["docx", "pptx", "epub", "xls"]
    ),
]

PHRASES = [
    create_relative_case("top long --phrases -f jsonl", TOP_LONG),
    create_relative_case("top long --tags -f jsonl", TOP_LONG),
    create_relative_case("terms long --phrases -f jsonl", TOP_LONG),
    Case(
        "Phrases of 20 MB of `long`",
        create_top_job("long-20mb --phrases"),
        [create_peer_job("yake-rust", "long-20mb")],
        SPEED,
    ),
]

COMMANDS = [
    *(
        create_relative_case(arguments, TOP_LONG)
        for arguments in [
            "top long -f table",
            f"top long -o {SCRATCH}/report.html",
            "top long --examples 1 -f jsonl",
            "explain memory long -f jsonl",
            "terms long -f jsonl",
            "search 'memory barrier' long -f jsonl",
            f"similar {SINGLE_FILE} long -f jsonl",
            f"matrix long -o {SCRATCH}/matrix.npz",
        ]
    ),
    Case("`fit long`", FIT_LONG, [TOP_LONG], TIME),
    Case(
        "One file against the background of `long`",
        create_top_job(f"{SINGLE_FILE} --background {SCRATCH}/long.tfidf", setup=FIT_LONG),
        [IMPORT_SKLEARN],
        TIME,
    ),
]

RELATED = [
    Case(
        "`related long`",
        create_tfidf_job("related long -f jsonl"),
        [create_peer_job("NearestNeighbors", "long")],
        TIME,
    ),
    *(
        create_relative_case("related short.txt --per line --min-score 0.9 -f jsonl", TOP_SHORT, metric)
        for metric in [TIME, MEMORY]
    ),
]

CACHE = [
    Case(f"{label}, one file changed", create_cached_job(arguments, path), [create_tfidf_job(arguments)], TIME)
    for label, arguments, path in [
        (
            "`search` on ten copies of `long`",
            "search 'memory barrier' long-x10 -f jsonl",
            SINGLE_FILE.replace("long/", "long-x10/5/"),
        ),
        ("`top` on 2,000 PDFs", "top pdf-x4 -f jsonl", "pdf-x4/2/5/00.pdf"),
    ]
]

API = [
    Case(f"`{call}` on `{name}`, {scope}", create_api_job(call, name), [baseline], metric)
    for name, top_job in TOP_JOBS.items()
    for call, baseline in [
        ("top", top_job),
        ("matrix", create_api_job("TfidfVectorizer", name)),
        ("Vectorizer", create_api_job("TfidfVectorizer", name)),
    ]
    for scope, metric in [("the call", CALL_SPEED), ("the whole script", SPEED)]
]

SHAPES = [
    *(
        Case(label, create_top_job(f"{name} {options}".strip()), create_engine_jobs(name), SPEED)
        for label, name, options in [
            ("Ten files", "ten-files", ""),
            ("200,000 tiny files", "tiny-files", ""),
            ("A million lines", "million.txt", "--per line"),
            ("`long` in Cyrillic letters", "cyrillic", ""),
        ]
    ),
    Case("Ten copies of `chinese`", create_top_job("chinese-x10"), [TOP_LONG], TIME_PER_GIGABYTE),
    *(
        Case("One 500 MB document", create_top_job("short-500mb.txt"), [TOP_LONG], metric)
        for metric in [TIME_PER_GIGABYTE, MEMORY]
    ),
]

OPTIONS = [
    *(
        create_relative_case(f"top long {option} -f jsonl", TOP_LONG)
        for option in ["--ngrams 1-3", "--all", "--fold stems", "--analyzer sklearn", "--case original", "--per folder"]
    ),
    *(
        create_relative_case(arguments, TOP_SHORT)
        for arguments in [
            "top short.txt --per line --ngrams 1-3 -f jsonl",
            "top short.txt --per line --phrases -f jsonl",
            "top short.csv --text text --group-by group -f jsonl",
            "top short.csv --text text --group-by group --examples 3 -f jsonl",
            "terms short.txt --per line -f jsonl",
            "search 'wild horse' short.txt --per line -f jsonl",
        ]
    ),
]

READERS = [
    *(create_relative_case(f"top short.{suffix} --text text -f jsonl", TOP_SHORT) for suffix in TABLE_ENCODERS),
    *(create_relative_case(f"top short.{suffix} --per line -f jsonl", TOP_SHORT) for suffix in STORAGE_ENCODERS),
]

WRITERS = [
    *(
        create_relative_case(f"top short.txt --per line -f {output_format}", TOP_SHORT)
        for output_format in ["table", "json", "csv", "csv --wide", "markdown", "html"]
    ),
    *(
        create_relative_case(f"matrix short.txt --per line -o {SCRATCH}/matrix.{suffix}", TOP_SHORT)
        for suffix in ["npz", "parquet"]
    ),
]

SCALE = [
    Case(f"Ten times the text, {shape}", large_job, [small_job], metric)
    for shape, large_job, small_job in [
        ("as a directory", create_top_job("long-x10"), TOP_LONG),
        ("with a growing vocabulary", create_top_job("long-x10-growing"), TOP_LONG),
        ("as a CSV", create_top_job("short-x10.csv --text text"), TOP_CSV),
        ("as lines from a pipe", create_top_job("- --per line", piped_input="short-x10.txt"), TOP_PIPE),
    ]
    for metric in [TIME, MEMORY]
]

HUGE = [
    Case(label, large_job, [small_job], metric)
    for label, large_job, small_job in [
        ("5 GB as a directory", create_top_job("long-5gb"), TOP_LONG),
        ("5 GB as a file of lines", create_top_job("short-5gb.txt --per line"), TOP_SHORT),
        (
            "Ten times the text, with examples",
            create_top_job("long-x10 --examples 1"),
            create_top_job("long --examples 1"),
        ),
    ]
    for metric in [TIME_PER_GIGABYTE, MEMORY]
]

SUITES = {
    "headline": HEADLINE,
    "startup": STARTUP,
    "formats": FORMATS,
    "phrases": PHRASES,
    "commands": COMMANDS,
    "related": RELATED,
    "cache": CACHE,
    "api": API,
    "shapes": SHAPES,
    "options": OPTIONS,
    "readers": READERS,
    "writers": WRITERS,
    "scale": SCALE,
    "huge": HUGE,
}
# `huge` needs 10 GB of disk for its inputs, and more for spilled shards.
OPTIONAL_SUITES = {"huge"}
