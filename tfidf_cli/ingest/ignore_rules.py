"""The patterns that filter a directory walk: `--include`, `--exclude` and .gitignore files."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple


class _Rule(NamedTuple):
    regex: re.Pattern[str]
    is_negated: bool
    is_anchored: bool
    directories_only: bool


class GlobList:
    """Patterns in gitignore syntax, plus `{a,b}`. The last pattern that matches decides."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._rules = [_compile_rule(variant) for pattern in patterns for variant in _expand_braces(pattern)]
        self.has_positive_rule = not all(rule.is_negated for rule in self._rules)

    def __bool__(self) -> bool:
        return bool(self._rules)

    def match_path(self, root: str, path: str, *, is_directory: bool, default: bool) -> bool:
        """Return whether the patterns select `path`, or `default` if none matches.

        A pattern that contains a slash is anchored at the walked directory `root`, or at the start of `path`.
        """
        relative_path, full_path = _normalize_path(path[len(root) :]), _normalize_path(path)
        for regex, is_negated, is_anchored, directories_only in reversed(self._rules):
            if (is_directory or not directories_only) and (
                regex.match(relative_path) or (is_anchored and regex.match(full_path))
            ):
                return not is_negated
        return default


def _expand_braces(pattern: str) -> Iterator[str]:
    braces = re.search(r"(?<!\\)\{([^{}]*,[^{}]*)\}", pattern)
    if braces is None:
        yield pattern
        return
    for alternative in braces[1].split(","):
        yield from _expand_braces(pattern[: braces.start()] + alternative + pattern[braces.end() :])


def _compile_rule(pattern: str) -> _Rule:
    import glob

    body = pattern.removeprefix("!").replace(os.sep, "/")
    is_anchored = "/" in body.rstrip("/")
    # `glob` writes a negated class as [!a] and an escape as [*].
    translated = re.sub(r"\\(.)|\[\^", lambda match: glob.escape(match[1]) if match[1] else "[!", _normalize_path(body))
    regex = glob.translate(("" if is_anchored else "**/") + translated, recursive=True, include_hidden=True, seps="/")
    flags = re.IGNORECASE if os.name == "nt" else re.NOFLAG
    return _Rule(re.compile(regex, flags), pattern.startswith("!"), is_anchored, body.endswith("/"))


def _normalize_path(path: str) -> str:
    return "/".join(name for name in path.replace(os.sep, "/").split("/") if name not in ("", "."))


def list_unignored_paths(directory: str, *, hidden: bool) -> set[str]:
    """Return the paths below `directory` that no .gitignore file in or below it matches, spelled as by `os.scandir`."""
    from pathlib import Path

    import rignore

    root = Path(directory)
    walker = rignore.walk(
        root,
        ignore_hidden=not hidden,
        read_ignore_files=False,
        read_parents_ignores=False,
        read_global_git_ignore=False,
        read_git_exclude=False,
        require_git=False,
    )
    prefix, root_length = os.path.join(directory, ""), len(str(root / "x")) - 1
    paths = set()
    while True:
        try:
            paths.add(prefix + str(next(walker))[root_length:])
        except StopIteration:
            return paths
        except OSError, ValueError:  # An unreadable directory, or a name that is not UTF-8.
            continue
