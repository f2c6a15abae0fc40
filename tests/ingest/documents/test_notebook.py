import json

import pytest
from support.ingest import read_content, read_paragraphs


def build_notebook(*markdown_sources):
    return json.dumps({"cells": [{"cell_type": "markdown", "source": source} for source in markdown_sources]})


def test_markdown_and_code_without_outputs():
    outputs = [{"data": {"text/html": "<td>junk</td>", "application/json": float("nan")}}]
    cells = [
        {"cell_type": "markdown", "source": ["# Glacier\n", "[moraine](junk.csv)"]},
        {"cell_type": "code", "source": "if a <b: melt()", "outputs": outputs},
        {"cell_type": "raw", "source": "junk"},
    ]
    content = json.dumps({"cells": cells, "metadata": {"kernelspec": "junk"}})
    assert read_paragraphs("a.ipynb", content) == ["Glacier", "moraine", "if a <b: melt()"]
    assert read_paragraphs("a.ipynb", content, no_code=True) == ["Glacier", "moraine"]


def test_nbformat_3():
    cells = [{"cell_type": "heading", "source": ["Glacier"]}, {"cell_type": "code", "input": ["melt()"]}]
    assert read_paragraphs("a.ipynb", json.dumps({"worksheets": [{"cells": cells}]})) == ["Glacier", "melt()"]


def test_formulas_are_removed_but_not_prices_or_code():
    content = build_notebook(r"a $\alpha_i$ b $$\sum$$ \begin{align}x\end{align}", "$5 or $6", "`$HOME/$USER`")
    assert read_paragraphs("a.ipynb", content) == ["a b", "$5 or $6", "$HOME/$USER"]


@pytest.mark.parametrize("source", ["<!-- junk", "<div hidden>junk", "```"])
def test_unclosed_markup_ends_with_its_cell(source):
    assert read_paragraphs("a.ipynb", build_notebook(source, "*comet*")) == ["comet"]


@pytest.mark.parametrize(
    ("content", "cause"), [('{"cells": [', "invalid JSON"), ("{}", "not a notebook"), ("[1]", "not a notebook")]
)
def test_error_names_the_cause(content, cause):
    assert cause in read_content("a.ipynb", content).errors
