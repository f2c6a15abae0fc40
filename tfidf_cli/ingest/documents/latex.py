"""LaTeX: the text of the document, without comments, formulas, keys and the preamble."""

import re
import unicodedata

from tfidf_cli.errors import UnreadableError
from tfidf_cli.ingest.documents import latex_commands as commands
from tfidf_cli.ingest.documents.patterns import BRACE_GROUP
from tfidf_cli.ingest.input_file import InputFile

_CODE = rf"\\begin\{{(?P<environment>(?:{'|'.join(sorted(commands.CODE_ENVIRONMENTS))})\*?)\}}"
# A comment includes its line break, unless that starts an empty line. The first alternatives may contain a literal %.
_COMMENT_PATTERN = re.compile(
    rf"{_CODE}(?s:.*?)(?:\\end\{{(?P=environment)\}}|\Z)|\\verb\*?([^\w\s]).{{0,200}}?\2|\\(?:url|href)\{{[^{{}}\n]*+"
    r"|\\[\\%]|%(?P<comment>.*+(?:\n[ \t]*+(?!\n))?)"
)
_TOKEN_PATTERN = re.compile(
    r"\$(?:\$(?:[^$\\]++|\\.)*+\$\$|(?:[^$\\\n]++|\\.|\n(?![ \t]*\n))++\$)"
    r"|\\(?:[(\[](?:[^\\]++|\\[^()\[\]])*+\\[)\]]|(?P<command>[a-zA-Z@]++|.)\*?)|\{|\}|&|~",
    re.DOTALL,
)
_OPTIONS = r"(?:[ \t]*+\[(?:[^\[\]\n]|\n(?!\n))*+\])*+"
_OPTIONS_PATTERN = re.compile(rf"(?:<[\d+,.-]++>)?{_OPTIONS}")
_ARGUMENT_PATTERN = re.compile(rf"{_OPTIONS}\s*+(?:{BRACE_GROUP}|\\[a-zA-Z@]++)")
_ENVIRONMENT_NAME_PATTERN = re.compile(r"\s*+\{([^{}]*+)\}")
_ACCENTED_LETTER_PATTERN = re.compile(r"[ ]?(\{)?(?:\\([ij])\b ?|([^\W\d_]))(?(1)\})")
_DEFINITION_COMMANDS = {"newcommand", "renewcommand", "providecommand", "DeclareRobustCommand", "def", "gdef", "edef"}
_DEFINITION_PATTERN = re.compile(r"\s*+\{?\\([a-zA-Z@]++|.)\}?([^{}\n]*+)")
_REFERENCE_COMMAND_PATTERN = re.compile(r"[a-zA-Z]*(?:[cC]ite[a-zA-Z]*|ref)")
_VERBATIM_PATTERN = re.compile(r"([^\w\s{\[])(.{0,200}?)\1")
_DIMENSION_PATTERN = re.compile(r" *+=? *+-?[\d.]++ ?(?:pt|em|ex|cm|mm|in)\b")
_MAX_MACRO_LENGTH = 100


def read_text(input_file: InputFile) -> str:
    source = input_file.read_whole_text().decode()
    source = _COMMENT_PATTERN.sub(lambda match: match[0] if match["comment"] is None else "", source)
    converter = _Converter(no_code=input_file.input_config.no_code)
    preamble, begin_document, body = source.partition("\\begin{document}")
    if not begin_document or "\\documentclass" not in preamble:  # A chapter that another file includes.
        text = converter.convert_source(source)
    elif "\\end{document}" not in body:
        raise UnreadableError("truncated LaTeX: \\end{document} is missing", "Get a fresh copy, or add that line")
    else:
        converter.convert_source(preamble)  # Records the macros.
        titles = re.findall(rf"\\(?:title|subtitle|author|abstract){_OPTIONS}\s*+({BRACE_GROUP})", preamble)
        text = converter.convert_source("\n\n".join([*titles, body.rpartition("\\end{document}")[0]]))
    return "\n\n".join(filter(None, map(str.strip, text.split("\n\n"))))


def _convert_ligatures(text: str) -> str:
    return text.replace("---", "—").replace("--", "–").replace("``", "“").replace("''", "”")


class _Converter:
    def __init__(self, *, no_code: bool) -> None:
        self._no_code = no_code
        self._symbols = dict(commands.SYMBOLS)
        self._source = ""
        self._offset = 0

    def convert_source(self, source: str) -> str:
        self._source, self._offset = source, 0
        texts = []
        group_separators = []
        separator = ""
        while token := _TOKEN_PATTERN.search(source, self._offset):
            texts.append(_convert_ligatures(source[self._offset : token.start()]))
            self._offset = token.end()
            if name := token["command"]:
                texts.append(self._convert_command(name))
                separator = "\n\n" if name in commands.BLOCK_COMMANDS else ""
            elif token[0] == "{":
                group_separators.append(separator)
                texts.append(separator)
                separator = ""
            elif token[0] == "}":
                is_before_argument = source.startswith("{", self._offset) and not source.startswith("{\\", self._offset)
                texts.append((group_separators.pop() if group_separators else "") or " " * is_before_argument)
            else:
                texts.append("\n\n" if token[0] == "&" else " ")
        return "".join(texts) + _convert_ligatures(source[self._offset :])

    def _consume(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._source, self._offset):
            self._offset = match.end()
        return match

    def _skip_arguments(self, count: int) -> None:
        for _ in range(count):
            self._consume(_ARGUMENT_PATTERN)
        self._consume(_OPTIONS_PATTERN)

    def _convert_command(self, name: str) -> str:
        """Consume the arguments of command `name` that are not text, and return the text that it stands for."""
        if name in self._symbols:
            if name == "\\":
                self._skip_arguments(0)
            elif len(name) <= 2 and name.isalpha() and self._source.startswith(" ", self._offset):
                self._offset += 1  # The space only ends the name: Stra\ss e.
            return self._symbols[name]
        if name in commands.ACCENTS and (letter := self._consume(_ACCENTED_LETTER_PATTERN)):
            return unicodedata.normalize("NFC", (letter[2] or letter[3]) + commands.ACCENTS[name])
        if name in ("begin", "end") and (environment := self._consume(_ENVIRONMENT_NAME_PATTERN)):
            return f"\n\n{self._begin_environment(environment[1])}\n\n" if name == "begin" else "\n\n"
        if name in ("verb", "lstinline") and (code := self._consume(_VERBATIM_PATTERN)):
            return code[2]
        if name in _DEFINITION_COMMANDS:
            self._define_macro()
        elif name == "iffalse":
            self._consume(re.compile(r"(?s).*?\\(?:fi|else)\b|.*"))
        elif name in commands.NON_TEXT_ARGUMENT_COUNTS:
            self._skip_arguments(commands.NON_TEXT_ARGUMENT_COUNTS[name])
        elif name != "hyperref" and _REFERENCE_COMMAND_PATTERN.fullmatch(name[:30]):
            self._skip_arguments(1)
        elif name.isalpha():
            self._skip_arguments(0)
            self._consume(_DIMENSION_PATTERN)
            # A font command such as \emph may start inside a word.
            return "" if name.startswith(("text", "emph")) and self._source.startswith("{", self._offset) else " "
        return " "

    def _begin_environment(self, name: str) -> str:
        is_code = name.rstrip("*") in commands.CODE_ENVIRONMENTS
        if not is_code and name.rstrip("*") not in commands.NON_TEXT_ENVIRONMENTS:
            self._skip_arguments(commands.ENVIRONMENT_ARGUMENT_COUNTS.get(name, 0))
            return ""
        end_offset = self._source.find(f"\\end{{{name}}}", self._offset)
        if end_offset < 0:
            raise UnreadableError(f"truncated LaTeX: \\end{{{name}}} is missing", "Get a fresh copy, or add that line")
        self._skip_arguments(int(name == "minted"))
        content, self._offset = self._source[self._offset : end_offset], end_offset
        return content if is_code and not self._no_code else ""

    def _define_macro(self) -> None:
        """Skip a definition, and record it if it is an abbreviation: short text without parameters."""
        definition = self._consume(_DEFINITION_PATTERN)
        body = self._consume(_ARGUMENT_PATTERN)
        if definition and body and not definition[2].strip() and len(body[0]) <= _MAX_MACRO_LENGTH:
            source, offset = self._source, self._offset
            if not re.search(r"\\(?:begin|end)\b|#", body[0]):
                self._symbols.setdefault(definition[1], self.convert_source(body[0].strip())[:_MAX_MACRO_LENGTH])
            self._source, self._offset = source, offset
