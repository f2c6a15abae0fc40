"""Regular expression fragments that several readers share."""

_MAX_BRACE_DEPTH = 12


def _build_brace_group_pattern() -> str:
    # `re` has no recursion. The depth limit also keeps the scan of unbalanced input linear.
    pattern = r"\{(?:[^{}\\]++|\\(?s:.))*+\}"
    for _ in range(_MAX_BRACE_DEPTH - 1):
        pattern = rf"\{{(?:[^{{}}\\]++|\\(?s:.)|{pattern})*+\}}"
    return pattern


BRACE_GROUP = _build_brace_group_pattern()
"""Balanced braces, in which a backslash escapes the next character."""
