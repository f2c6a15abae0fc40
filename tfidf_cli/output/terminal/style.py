"""The width and color support of a terminal, and the display width of text."""

from functools import cache

from msgspec import Struct

from tfidf_cli.output.destination import Destination


class TerminalStyle(Struct, frozen=True):
    width: int | None = None
    """In cells. None for a pipe or a file, whose lines are not wrapped."""
    has_color: bool = False

    def get_codes(self, style: str) -> tuple[str, str]:
        """Return the ANSI sequences that start and end the Rich style `style`."""
        return _render_codes(style) if self.has_color and style else ("", "")

    def apply(self, text: str, style: str) -> str:
        start, end = self.get_codes(style)
        return start + text + end


@cache
def _render_codes(style: str) -> tuple[str, str]:
    from rich.color import ColorSystem
    from rich.style import Style

    start, end = Style.parse(style).render("|", color_system=ColorSystem.STANDARD).split("|")
    return start, end


def detect_style(destination: Destination) -> TerminalStyle:
    if not destination.is_terminal:
        return TerminalStyle()
    from rich.console import Console

    console = Console(force_terminal=True)
    has_color = bool(console.color_system) and not console.no_color and not console.legacy_windows
    return TerminalStyle(console.width, has_color)


def measure_width(text: str) -> int:
    """Return the number of terminal cells that `text` occupies. It must contain no control characters."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def wrap_text(text: str, width: int) -> list[str]:
    """Break `text` at spaces, and inside a word only if the word is wider than `width`."""
    if measure_width(text) <= width:
        return [text]
    from rich.cells import chop_cells

    lines: list[str] = []
    for word in text.split(" "):
        if lines and measure_width(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines += chop_cells(word, width)
    return lines
