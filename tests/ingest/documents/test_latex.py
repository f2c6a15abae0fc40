import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.ingest import read_content, read_paragraphs

from tfidf_cli.ingest.file_reader import ReaderError


def test_only_the_title_and_the_body_are_read():
    content = r"""\documentclass{article} junk \newcommand{\name}{Acme\xspace}\title[junk]{The \name{} survey}
    % \begin{document}
    \begin{document}\section*[junk]{Glacier}\label{junk}Ice % junk
    % junk
    melts \end{document} junk"""
    assert read_paragraphs("a.tex", content) == ["The Acme survey", "Glacier", "Ice melts"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"caf\'e na\"{\i}ve gar\c con {\v S}koda Stra\ss e", "café naïve garçon Škoda Straße"),
        (r"\textbf{com}et \emph{red} {\bf wine} tele\-scope", "comet red wine telescope"),
        (r"5\% R\&D \$3 a~b 1--2 ``q'' \LaTeX\ is", "5% R&D $3 a b 1–2 “q” LaTeX is"),
        (r"a $\junk$ b $$junk$$ c \[junk\] d \(junk\) e", "a b c d e"),
        (r"a \citep[p.~3]{junk} \eqref{junk} \includegraphics[width=2cm]{junk} \vskip 2em b", "a b"),
        (r"\href{http://junk/a%20b}{link} \hyperref[junk]{text} \textcolor{junk}{red}", "link text red"),
        (r"\custom[junk]{red}{wine} \verb|50% $x| off", "red wine 50% $x off"),
        (r"\newcommand{\f}[1]{junk {#1}}\def\g#1{junk}\f{sun} \iffalse junk\fi moon", "sun moon"),
        (r"\begin{itemize}[junk]\item red\item wine\end{itemize}", "red|wine"),
        (r"\begin{tabular}{@{}ll}\hline a b & c \\[2pt] \multicolumn{2}{c}{d}\end{tabular}", "a b|c|d"),
        (r"a\begin{align*}junk\end{align*}b\begin{tikzpicture}junk\end{tikzpicture}", "a|b"),
        (r"ice\footnote{note}melts", "ice|note|melts"),
        ("red % junk\n\nwine $5\n\nand $6", "red|wine $5|and $6"),
    ],
)
def test_commands(source, expected):
    assert read_paragraphs("a.tex", source) == expected.split("|")


def test_code_blocks():
    source = "run\\begin{minted}{junk}\na % b\n\\end{minted}"
    assert read_paragraphs("a.tex", source) == ["run", "a % b"]
    assert read_paragraphs("a.tex", source, no_code=True) == ["run"]


def test_macros_do_not_expand_exponentially():
    definitions = "".join(rf"\def\{'m' * (size + 1)}{{\{'m' * size}\{'m' * size}}}" for size in range(1, 40))
    (text,) = read_paragraphs("a.tex", rf"\def\m{{spam}}{definitions}\{'m' * 40}")
    assert text == "spam" * 25


@pytest.mark.parametrize(
    ("source", "name"), [(r"\documentclass{a}\begin{document}ice", "document"), (r"\begin{equation}x", "equation")]
)
def test_truncated_file_is_an_error(source, name):
    assert f"truncated LaTeX: \\end{{{name}}} is missing" in read_content("a.tex", source).errors


@given(
    st.lists(st.sampled_from([*"\\{}[]$%' \né", *r"\begin \end \def \a \c \verb \cite \iffalse".split()])).map("".join)
)
def test_no_source_crashes_the_reader(source):
    assert not any(isinstance(error, ReaderError) for error in read_content("a.tex", source).diagnostics.errors)
