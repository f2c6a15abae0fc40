from hypothesis import example, given
from hypothesis import strategies as st

from tfidf_cli import Corpus
from tfidf_cli.index.duplicate_names import DuplicateNames, find_duplicate_names


def test_duplicates_across_shards_equal_a_set_lookup(set_shard_size):
    set_shard_size(16)

    @given(st.lists(st.text("abé\0", max_size=3), min_size=1, max_size=12))
    @example(["ab", "ba", "", "\0", "a", "a\0"])
    def check_names(names):
        duplicates = [name for index, name in enumerate(names) if name in names[:index]]
        corpus = Corpus.from_texts(["comet"] * len(names), names=names, jobs=1)
        actual = find_duplicate_names(corpus._indexed.index)
        assert actual == (DuplicateNames(len(duplicates), duplicates[0]) if duplicates else None)

    check_names()
