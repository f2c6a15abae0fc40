"""The letter case in which the corpus writes each term, for `--case original`."""

import numpy as np
import pyarrow.compute as pc

from tfidf_cli.analysis.languages import LANGUAGES
from tfidf_cli.analysis.ngrams import Forms
from tfidf_cli.analysis.normalizer import to_lowercase
from tfidf_cli.analysis.token_stream import TokenStream
from tfidf_cli.arrays.arrow import (
    count_bytes,
    match_regex,
    replace_at,
    take,
    to_arrow,
    to_numpy,
    to_scalar,
)
from tfidf_cli.arrays.types import Ints, Strings
from tfidf_cli.index.variants import Variants

# Only the first letter is upper case, as the start of a sentence requires of any word.
_SENTENCE_CASE_PATTERN = r"^\p{Lu}\P{Lu}*$"


def count_casings(stream: TokenStream, starts: Ints, form_ids: Ints, forms: Forms, form_term_ids: Ints) -> Variants:
    """Return the votes for each original form of the occurrences `form_ids` that is not in lower case.

    The empty form holds the votes for lower case. An occurrence that is capitalized only because it starts a sentence
    has no vote.
    """
    assert forms.original_forms is not None
    is_cased = to_numpy(pc.not_equal(forms.original_forms, forms.surface_forms))
    votes = np.bincount(form_ids, minlength=len(is_cased))
    cased_ids = np.flatnonzero(is_cased & (votes > 0))
    cased_forms = take(forms.original_forms, cased_ids)
    is_sentence_case = np.zeros(len(is_cased), bool)
    is_sentence_case[cased_ids] = match_regex(cased_forms, _SENTENCE_CASE_PATTERN)
    capitalized = np.flatnonzero(is_sentence_case.take(form_ids))
    initial = capitalized[stream.compute_sentence_starts(starts[capitalized])]
    votes -= np.bincount(form_ids[initial], minlength=len(votes))
    voted = np.flatnonzero(votes)
    voted_forms = pc.if_else(to_arrow(is_cased[voted]), take(forms.original_forms, voted), to_scalar(""))
    return Variants(form_term_ids[voted], voted_forms, votes[voted])


def select_display_forms(surface_forms: Strings, casings: Variants) -> Strings:
    """Return each term's surface form in the letter case with the most votes. A tie goes to lower case."""
    is_lowercase = count_bytes(casings.forms) == 0
    lowercase_votes = np.bincount(casings.term_ids[is_lowercase], casings.counts[is_lowercase], len(surface_forms))
    # The display form must be the same inflection, or two terms could look alike.
    cased = casings.take(np.flatnonzero(~is_lowercase))
    expected = take(surface_forms, cased.term_ids)
    is_same_word = np.zeros(len(expected), bool)
    for language in {language.has_dotless_i: language for language in LANGUAGES.values()}.values():
        is_same_word |= to_numpy(pc.equal(to_lowercase(cased.forms, language), expected))
    cased = cased.take(np.flatnonzero(is_same_word))
    rows = cased.select_most_frequent(lowercase_votes)
    return replace_at(surface_forms, cased.term_ids[rows], take(cased.forms, rows))
