"""Markup that remains in plain text. A reader does not see its tags, roles and commands as words."""

from itertools import groupby
from string import ascii_letters, ascii_lowercase

from tfidf_cli.analysis.components import SpanPattern

_LETTERS = ascii_letters.encode()


def _build_alternation(words: str) -> bytes:
    """Return a pattern for any whole one of `words`. Grouping them by first letter makes a mismatch fail quickly."""
    groups = groupby(sorted(words.split()), key=lambda word: word[0])
    branches = (f"{first}(?:{'|'.join(word[1:] for word in group)})" for first, group in groups)
    return f"(?:{'|'.join(branches)})(?![a-zA-Z])".encode()


RESTRUCTURED_TEXT = (
    # A role, as in :func:`print`, or a directive's option, as in ":maxdepth: 2".
    SpanPattern(b":", rb":[\w.+-]++(?::[\w.+-]++){0,2}(?=:`)|(?<= ):[\w-]++(?=:[ \n])", {1: _LETTERS}),
    # A directive, as in ".. code-block::".
    SpanPattern(b":", rb"\.\. [\w:-]++\Z", {1: b":", 2: b" \t\n"}, max_prefix_length=40),
)

POD = SpanPattern(b"=", rb"=(?:head\d|item|over|back|cut|pod|begin|end|for|encoding)\b", {-1: b"\n", 1: b"bcefhiop"})

# Without attributes, a name such as <input> or <address> is more often a placeholder that the reader sees.
_HTML_ELEMENTS = """
    a b blockquote body br center code dd del div dl dt em figcaption figure font h1 h2 h3 h4 h5 h6 head hr html i img
    ins kbd li o:p ol p pre s small span strike strong sub sup table tbody td tfoot th thead tr tt u ul
"""
_HTML_VALUE = rb"""\s*+=\s*+(?:\\?"{1,2}[^"<]*+"{1,2}|'[^'<]*+'|[^\s"'<>]++)"""
# At least one attribute has a value, unlike the words of "x <y and z> 0".
_HTML_ATTRIBUTES = rb"(?:\s++[\w:-]++(?!\s*+=)){0,2}+\s++[\w:-]++%s(?:\s++[\w:-]++(?:%s)?+)*+" % ((_HTML_VALUE,) * 2)
HTML = SpanPattern(
    b"<",
    rb"<(?:/[\w:-]++>|!(?i:doctype)[^<>]*+>|style[^<>]*+>[^<{]*+\{[^<]*+</style>"
    # POD writes its formatting codes as C<code>.
    rb"|(?<!\b[BCEFILSX]<)(?:[\w:-]++%s|%s)\s*+/?>)"
    % (_HTML_ATTRIBUTES, _build_alternation(_HTML_ELEMENTS + _HTML_ELEMENTS.upper())),
    {1: _LETTERS + b"/!"},
)

_MATH_COMMANDS = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho sigma tau phi
    varphi chi psi omega Gamma Delta Theta Lambda Pi Sigma Phi Psi Omega
    approx ast bar big bigg bigl bigr bigcap bigcup bf bot cal cap cdot cdots circ cong cos cup dagger det dfrac
    displaystyle div dot dots ell emptyset equiv exists exp forall frac ge geq gg hat hbar hline iff implies in inf
    infty int langle lceil ldots le left leftarrow leftrightarrow leq lfloor lim liminf limits limsup ll ln log
    longrightarrow lvert mapsto mathbb mathbf mathcal mathfrak mathrm max mid min mp nabla ne neg neq nonumber not notin
    oplus otimes over partial perp pm prime prod propto qquad quad rangle rceil rfloor right rightarrow rm rvert
    setminus sim simeq sin sqrt star subset subseteq sum sup supset supseteq tan tilde times to top vdots vec vee wedge
    boldsymbol bullet coprod downarrow gtrsim iint lesssim mathit mathscr mathsf odot oint overline prec succ uparrow
    underline varnothing widehat widetilde
    Leftarrow Leftrightarrow Longrightarrow Rightarrow
"""
LATEX = SpanPattern(
    b"\\",
    rb"\\(?:(?:begin|end)\{[a-z]++\*?\}|[a-zA-Z]++(?=\{)|(?<=[$^_{]\\)[a-zA-Z]++(?:\\[a-zA-Z]++)*+"
    # After a word or a drive letter, a backslash separates the directories of a Windows path.
    rb"|(?<![a-zA-Z]{3}\\)(?<![A-Z]:\\)%s(?:\\[a-zA-Z]++)*+)" % _build_alternation(_MATH_COMMANDS),
    {1: ascii_lowercase.encode() + b"DGLOPRST", 2: ascii_lowercase.encode()},
)

_SOUNDS = rb"(?i).(?:applause|crosstalk|inaudible|laugh(?:s|ter|ing)|music|noise|silence)[]>]"
SOUND_CAPTIONS = tuple(
    SpanPattern(bracket, _SOUNDS, {1: b"acilmnsACILMNS", 2: b"ainopruAINOPRU", 5: _LETTERS}) for bracket in (b"[", b"<")
)

# The addressees that open a post, also after "RT " or "Hi ".
LEADING_HANDLES = SpanPattern(b"@", rb"(?<!\w)(?:@\w++(?:[.@-]\w++)*+[,:]?[ \t]*+)++", max_document_offset=3)
