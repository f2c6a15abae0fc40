import pickle

import numpy as np
import pyarrow as pa
import pytest
from support.ingest import collect_documents

from tfidf_cli.errors import UsageError
from tfidf_cli.ingest.in_memory import plan_text_splits


def test_names_and_missing_values():
    result = collect_documents(plan_text_splits(iter(["a\ud800é", None, float("nan"), np.str_("b")]), None, None))
    assert result.documents == [("1", "a?é"), ("2", ""), ("3", ""), ("4", "b")]
    assert result.batches[0].files.tolist() == [0] * 4


def test_groups():
    groups = [5, "5.0", " 5 ", "(no\xa0value)", float("nan")]
    result = collect_documents(plan_text_splits(pa.array(list("abcde")), list("vwxyz"), groups, 4))
    assert (result.names, result.member_names) == (["5"] * 3 + ["(no value)"] * 2, list("vwxyz"))


def test_pickled_split_holds_only_its_own_names():
    split = plan_text_splits(["comet moon"] * 10_000, None, None, batch_bytes=100)[0]
    assert len(pickle.dumps((split.texts, split.names))) < 1000


def test_no_strings():
    assert plan_text_splits([], None, []) == []


@pytest.mark.parametrize("arguments", [("ab", None, None), ([3], None, None), (["a"], [], None), (["a"], None, [1, 2])])
def test_invalid_arguments(arguments):
    with pytest.raises(UsageError):
        plan_text_splits(*arguments)
