"""Build the missing inputs: inputs.py DIRECTORY NAME...

Each input is one of the real corpora in another shape, size or format.
"""

import re
import shutil
import string
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import corpora
from encoders import DOCUMENT_ENCODERS, STORAGE_ENCODERS, TABLE_ENCODERS

MB = 10**6
CYRILLIC_LETTERS = "абцдефгхийклмнопщрстувшжыз"
# Conversion is slow, so a directory of 500 documents holds 10 copies of 50.
DISTINCT_DOCUMENTS, DOCUMENT_COPIES = 50, 10
PANDOC_SUFFIXES = ["docx", "pptx", "epub"]
# The suffix that LibreOffice writes, and the suffix of its source.
LIBREOFFICE_SOURCES = {
    **dict.fromkeys(["pdf", "odt", "doc", "rtf"], "docx"),
    **dict.fromkeys(["odp", "ppt"], "pptx"),
    **dict.fromkeys(["ods", "xls"], "csv"),
}
DOCUMENT_SUFFIXES = [*DOCUMENT_ENCODERS, *PANDOC_SUFFIXES, *LIBREOFFICE_SOURCES]

# Takes the data directory and the output path.
type Builder = Callable[[Path, Path], object]


def read_short_lines(data_directory: Path) -> list[str]:
    return [line.decode() for line in (data_directory / "short.txt").read_bytes().splitlines()]


def read_long_files(data_directory: Path) -> list[tuple[Path, str]]:
    return sorted(corpora.read_files(data_directory / "long", "*"))


def compute_size(path: Path) -> int:
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())


def sample_files(data_directory: Path, output: Path, file_count: int) -> None:
    files = read_long_files(data_directory)
    for name, text in files[:: max(len(files) // file_count, 1)][:file_count]:
        corpora.write_text(output / name, text)


def write_tiny_files(data_directory: Path, output: Path) -> None:
    for index, line in enumerate(read_short_lines(data_directory)[:200_000]):
        corpora.write_text(output / f"{index // 1000}/{index}.txt", line)


def write_million_lines(data_directory: Path, output: Path) -> None:
    corpora.write_text(output, "\n".join(islice(cycle(read_short_lines(data_directory)), 10**6)) + "\n")


def transliterate_files(data_directory: Path, output: Path) -> None:
    """Write long/ with a Cyrillic letter for each Latin one: the same tokens, but almost no ASCII."""
    letters = str.maketrans(string.ascii_letters, CYRILLIC_LETTERS + CYRILLIC_LETTERS.upper())
    for name, text in read_long_files(data_directory):
        corpora.write_text(output / name, text.translate(letters))


def write_growing_copies(data_directory: Path, output: Path) -> None:
    """Write 10 copies of long/. Each adds its own suffix to the words that occur once, so the vocabulary grows."""
    files = read_long_files(data_directory)
    word_pattern = re.compile(r"\w+")
    counts = Counter(word for _, text in files for word in word_pattern.findall(text.lower()))
    for name, text in files:
        template = word_pattern.sub(lambda word: word[0] + "\0" * (counts[word[0].lower()] == 1), text)
        for index, letter in enumerate("abcdefghij"):
            corpora.write_text(output / str(index) / name, template.replace("\0", f"q{letter}"))


def copy_directory(data_directory: Path, output: Path, source: str, copy_count: int) -> None:
    for index in range(copy_count):
        shutil.copytree(build_input(data_directory, source), output / str(index))


def repeat_lines(data_directory: Path, output: Path, copy_count: int) -> None:
    with output.open("wb") as file:
        file.writelines([(data_directory / "short.txt").read_bytes()] * copy_count)


def write_table(data_directory: Path, output: Path, suffix: str, copy_count: int = 1) -> None:
    output.write_bytes(TABLE_ENCODERS[suffix](read_short_lines(data_directory) * copy_count))


def write_encoded_lines(data_directory: Path, output: Path, suffix: str) -> None:
    output.write_bytes(STORAGE_ENCODERS[suffix]((data_directory / "short.txt").read_bytes()))


def write_documents(data_directory: Path, output: Path, suffix: str) -> None:
    def list_sources(source_suffix: str) -> list[Path]:
        return sorted((build_input(data_directory, f"documents-{source_suffix}") / "0").iterdir())

    first_copy = output / "0"
    first_copy.mkdir(parents=True)
    if suffix in DOCUMENT_ENCODERS:
        for index, path in enumerate(sorted((data_directory / "long/gcide").iterdir())[:DISTINCT_DOCUMENTS]):
            paragraphs = path.read_text("utf-8").split("\n\n")
            (first_copy / f"{index:02}.{suffix}").write_bytes(DOCUMENT_ENCODERS[suffix](paragraphs))
    elif suffix in PANDOC_SUFFIXES:
        for path in list_sources("html"):
            subprocess.run(["pandoc", "--quiet", path, "-o", first_copy / f"{path.stem}.{suffix}"], check=True)
    else:
        # With a profile of its own, the conversion is independent of any running LibreOffice.
        profile = f"-env:UserInstallation={(output.parent / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", suffix, "--outdir", first_copy]
        subprocess.run([*command, *list_sources(LIBREOFFICE_SOURCES[suffix])], check=True, stdout=subprocess.DEVNULL)
        if not any(first_copy.iterdir()):
            sys.exit(f"LibreOffice wrote no .{suffix} file. Install its Writer, Impress and Calc components.")
    for index in range(1, DOCUMENT_COPIES):
        shutil.copytree(first_copy, output / str(index))


BUILDERS: dict[str, Builder] = {
    "long-20mb": partial(sample_files, file_count=1500),
    "ten-files": partial(sample_files, file_count=10),
    "tiny-files": write_tiny_files,
    "million.txt": write_million_lines,
    "cyrillic": transliterate_files,
    "long-x10-growing": write_growing_copies,
    "chinese-x10": partial(copy_directory, source="chinese", copy_count=10),
    "pdf-x4": partial(copy_directory, source="documents-pdf", copy_count=4),
    "long-x10": partial(copy_directory, source="long", copy_count=10),
    "long-5gb": partial(copy_directory, source="long", copy_count=66),
    "short-x10.txt": partial(repeat_lines, copy_count=10),
    "short-500mb.txt": partial(repeat_lines, copy_count=15),
    "short-5gb.txt": partial(repeat_lines, copy_count=145),
    "short-x10.csv": partial(write_table, suffix="csv", copy_count=10),
    **{f"short.{suffix}": partial(write_table, suffix=suffix) for suffix in TABLE_ENCODERS},
    **{f"short.{suffix}": partial(write_encoded_lines, suffix=suffix) for suffix in STORAGE_ENCODERS},
    **{f"documents-{suffix}": partial(write_documents, suffix=suffix) for suffix in DOCUMENT_SUFFIXES},
}
INPUT_NAMES = [*corpora.CORPUS_NAMES, *BUILDERS]


def build_input(data_directory: Path, name: str) -> Path:
    """Return the path of the input `name`, after building it atomically if it is missing."""
    if not (data_directory / name).exists():
        print(f"Building {name}", file=sys.stderr)
        with tempfile.TemporaryDirectory(dir=data_directory) as scratch_directory:
            BUILDERS[name](data_directory, Path(scratch_directory, name))
            Path(scratch_directory, name).rename(data_directory / name)
    return data_directory / name


def main() -> None:
    data_directory = Path(sys.argv[1]).resolve()
    data_directory.mkdir(parents=True, exist_ok=True)
    if not all((data_directory / name).exists() for name in corpora.CORPUS_NAMES):
        print("Downloading the corpora", file=sys.stderr)
        corpora.download_corpora(data_directory)
    for name in sys.argv[2:]:
        build_input(data_directory, name)


if __name__ == "__main__":
    main()
