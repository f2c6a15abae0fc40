"""Expands the input paths to a list of files: ordered, deduplicated and filtered."""

import os
import re
import stat
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import repeat
from typing import NamedTuple

from tfidf_cli.errors import InputError
from tfidf_cli.ingest.batch import NON_TABLE_FILE, Diagnostics
from tfidf_cli.ingest.config import InputConfig
from tfidf_cli.ingest.encoding import format_path
from tfidf_cli.ingest.formats import TableFormat, parse_suffixes
from tfidf_cli.ingest.ignore_rules import GlobList, list_unignored_paths
from tfidf_cli.ingest.input_file import STDIN, STDIN_NAME

type File = tuple[str, int | None, str]
"""The path as given, the size (None for a pipe), and the group name under `--per folder`."""

CACHE_ENTRY_SUFFIX = ".tfidf-cache"
# Office hides its "~$" lock files with an attribute that a copy loses.
_HIDDEN_PREFIXES = (".", "~$")
_PROCESS_LOCAL_PREFIXES = ("/dev/std", "/dev/fd/", "/proc/")
_DIGITS = re.compile(r"([0-9]+)")


def list_files(
    paths: Sequence[str], input_config: InputConfig, diagnostics: Diagnostics, skip: Collection[str] = ()
) -> list[File]:
    """Return the files at and below `paths`. A directory walk omits the files in `skip`."""
    walker = _Walker(input_config, diagnostics, skip)
    for path in paths:
        walker.add_path(path)
    return walker.files


def argsort_naturally(names: Sequence[str]) -> list[int]:
    """Return the indices that sort doc2 before Doc10. The numbers in all the names are zero-padded in one pass."""
    segments = _DIGITS.split("\0".join(names).casefold())
    numbers = segments[1::2]
    segments[1::2] = map(str.zfill, numbers, repeat(max(map(len, numbers), default=0)))
    # The original name breaks a tie, such as 01 against 1.
    keys = list(map("\0".join, zip("".join(segments).split("\0"), names, strict=False)))
    return sorted(range(len(names)), key=keys.__getitem__)


class _Directory(NamedTuple):
    entries: Iterator[os.DirEntry[str]]
    unignored_paths: set[str] | None
    """None until the walk enters a directory with a .gitignore file."""
    is_included: bool
    """The `--include` result that its entries inherit."""
    group_name: str


class _Walker:
    def __init__(self, input_config: InputConfig, diagnostics: Diagnostics, skip: Collection[str]) -> None:
        self.files: list[File] = []
        self._config = input_config
        self._diagnostics = diagnostics
        self._include, self._exclude = GlobList(input_config.include), GlobList(input_config.exclude)
        self._seen_ids: set[object] = set()
        self._skipped_ids: set[object] = set()
        for path in skip:
            with suppress(OSError, ValueError):
                self._skipped_ids.add(_get_file_id(path, os.stat(path)))

    def add_path(self, path: str) -> None:
        if path == STDIN:
            self._add_file((path, None, STDIN_NAME), STDIN)
            return
        try:
            status = os.stat(path)
        except (OSError, ValueError) as error:
            self._report_error(path, error)
            return
        if stat.S_ISDIR(status.st_mode):
            self._walk_directory(path)
            return
        is_regular = stat.S_ISREG(status.st_mode) and not path.startswith(_PROCESS_LOCAL_PREFIXES)
        group_name = format_path(os.path.dirname(path) or ".")
        self._add_file((path, status.st_size if is_regular else None, group_name), _get_file_id(path, status))

    def _add_file(self, file: File, file_id: object) -> None:
        if file_id not in self._seen_ids:
            self._seen_ids.add(file_id)
            self.files.append(file)

    def _walk_directory(self, root: str) -> None:
        include = self._include or None
        tables_only = self._config.text and not self._config.input_format
        root_name = format_path(root.rstrip("/" + os.sep) or root)
        # An explicit stack, because directories can nest deeper than the recursion limit.
        stack = [_Directory(*self._list_directory(root, root, None), not self._include.has_positive_rule, root_name)]
        while stack:
            entries, unignored_paths, is_parent_included, group_name = stack[-1]
            for entry in entries:
                path, is_directory = entry.path, entry.is_dir(follow_symlinks=False)
                is_included = include is None or include.match_path(
                    root, path, is_directory=is_directory, default=is_parent_included
                )
                if is_directory:
                    listing = self._list_directory(root, path, unignored_paths)
                    stack.append(_Directory(*listing, is_included, group_name if stack[1:] else format_path(path)))
                    break
                if not is_included:
                    continue
                try:
                    status = entry.stat()
                except OSError as error:
                    self._skip_file("broken link", path) if entry.is_symlink() else self._report_error(path, error)
                    continue
                file_id = _get_file_id(path, status)
                if file_id in self._skipped_ids:
                    continue
                if not stat.S_ISREG(status.st_mode):
                    if not stat.S_ISDIR(status.st_mode):
                        self._skip_file("special file", path)
                elif tables_only and not isinstance(parse_suffixes(path)[0], TableFormat):
                    if file_id not in self._seen_ids:
                        self._skip_file(NON_TABLE_FILE, path)
                else:
                    self._add_file((path, status.st_size, group_name), file_id)
            else:
                stack.pop()

    def _list_directory(
        self, root: str, directory: str, unignored_paths: set[str] | None
    ) -> tuple[Iterator[os.DirEntry[str]], set[str] | None]:
        """Return the sorted entries that no rule excludes, and the `unignored_paths` that apply below them."""
        try:
            entries = {entry.name: entry for entry in os.scandir(directory)}
        except OSError as error:
            self._report_error(directory, error)
            entries = {}
        if not self._config.no_ignore:
            if unignored_paths is None and ".gitignore" in entries:
                unignored_paths = list_unignored_paths(directory, hidden=self._config.hidden)
            entries.pop("node_modules", None)
        hidden_prefixes = () if self._config.hidden else _HIDDEN_PREFIXES
        names = [
            name for name in entries if not (name.startswith(hidden_prefixes) or name.endswith(CACHE_ENTRY_SUFFIX))
        ]
        listing = [entries[names[index]] for index in argsort_naturally(names)]
        if unignored_paths is not None:
            # rignore cannot return a path that is not UTF-8.
            listing = [
                entry for entry in listing if entry.path in unignored_paths or format_path(entry.path) != entry.path
            ]
        if self._exclude:
            listing = [entry for entry in listing if not self._is_excluded(root, entry)]
        return iter(listing), unignored_paths

    def _is_excluded(self, root: str, entry: os.DirEntry[str]) -> bool:
        is_directory = entry.is_dir(follow_symlinks=False)
        return self._exclude.match_path(root, entry.path, is_directory=is_directory, default=False)

    def _skip_file(self, kind: str, path: str) -> None:
        self._diagnostics.skipped.setdefault(kind, []).append(format_path(path))

    def _report_error(self, path: str, error: Exception) -> None:
        cause = getattr(error, "strerror", None) or error
        hint = "Check the path and its permissions"
        if "\0" in path:
            path, hint = path.partition("\0")[0] + "...", "Add -0 for a NUL-separated list"
        self._diagnostics.errors.append(InputError(f"{format_path(path)}: {cause}", hint))


def _get_file_id(path: str, status: os.stat_result) -> object:
    """Return a key that all names of one file share. Windows listings and some network drives have no inode."""
    return status.st_dev << 64 | status.st_ino if status.st_ino and os.name != "nt" else os.path.realpath(path)
