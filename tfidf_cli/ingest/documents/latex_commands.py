"""What the LaTeX reader knows about commands and environments. Any other command is removed and its arguments kept."""

# ruff: noqa: SIM905 (a list literal would take a line for each name)

ACCENTS = {
    **dict(zip("`'^~=u.\"", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308", strict=True)),
    **dict(zip("rHvdckb", "\u030a\u030b\u030c\u0323\u0327\u0328\u0331", strict=True)),
}
"""The combining character of each accent command."""

SYMBOLS = {
    **dict(zip("ss ae AE oe OE o O aa AA l L i j".split(), "ßæÆœŒøØåÅłŁij", strict=True)),
    **{character: character for character in "&%$#_{}"},
    **{name: name for name in ("TeX", "LaTeX", "BibTeX", "XeTeX", "LuaTeX")},
    **dict.fromkeys(("-", "/", "@", "xspace", "protect", "relax", "allowbreak"), ""),
    **dict.fromkeys(("\\", "par", "newline", "tabularnewline", "item", "and"), "\n\n"),
    **dict.fromkeys(("dots", "ldots"), "… "),
    "LaTeXe": "LaTeX",
    "textquoteright": "’",
    "textunderscore": "_",
}

BLOCK_COMMANDS = frozenset(
    "title subtitle author date part chapter section subsection subsubsection paragraph subparagraph "
    "frametitle framesubtitle caption footnote footnotetext marginpar thanks".split()
)
"""Commands whose argument is a paragraph of its own."""

NON_TEXT_ARGUMENT_COUNTS = {
    **dict.fromkeys(
        "documentclass documentstyle usepackage RequirePackage usetheme usecolortheme usetikzlibrary input include "
        "includeonly subfile includegraphics includepdf includesvg graphicspath lstinputlisting verbatiminput "
        "bibliography bibliographystyle addbibresource bibitem label index glossary url nolinkurl href hyperlink "
        "hypertarget ensuremath vspace hspace addvspace phantom hphantom vphantom color textcolor colorbox cellcolor "
        "rowcolor pagecolor pagestyle thispagestyle pagenumbering selectlanguage foreignlanguage fontfamily "
        "fontseries fontshape fontencoding linespread cline cmidrule noalign raisebox parbox scalebox rotatebox "
        "multirow hypersetup geometry lstset tikzset pgfplotsset captionsetup sisetup setlist hyphenation newcounter "
        "stepcounter refstepcounter arabic roman Roman alph Alph value newlength email urlstyle special".split(),
        1,
    ),
    **dict.fromkeys(
        "setlength addtolength settowidth setcounter addtocounter rule fontsize multicolumn resizebox fcolorbox "
        "newtheorem DeclareMathOperator numberwithin markboth addtocontents inputminted setbeamertemplate "
        "setbeamercolor setbeamerfont".split(),
        2,
    ),
    **dict.fromkeys(("definecolor", "addcontentsline", "newenvironment", "renewenvironment"), 3),
}
"""How many leading arguments are keys, paths or settings. Names such as \\citep and \\eqref are matched by pattern."""

ENVIRONMENT_ARGUMENT_COUNTS = {
    **dict.fromkeys(
        "tabular longtable supertabular minipage subfigure multicols column thebibliography otherlanguage spacing "
        "adjustbox".split(),
        1,
    ),
    **dict.fromkeys(("tabular*", "tabularx", "tabulary", "wrapfigure", "wraptable", "list", "adjustwidth"), 2),
}

NON_TEXT_ENVIRONMENTS = frozenset(
    "equation align alignat flalign gather multline eqnarray displaymath math IEEEeqnarray "
    "tikzpicture tikzcd picture pspicture comment filecontents CCSXML".split()
)
CODE_ENVIRONMENTS = frozenset(("verbatim", "Verbatim", "lstlisting", "minted"))
