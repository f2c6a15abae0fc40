"""Merging the shards' vocabularies into the corpus's, and selecting the form in which each term is shown."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pyarrow as pa
from msgspec import Struct, field

from tfidf_cli.arrays.arrow import (
    look_up,
    replace_at,
    take,
    to_arrow,
    to_strings,
)
from tfidf_cli.arrays.hashing import dictionary_encode_by_sorting
from tfidf_cli.arrays.types import Ints, Strings
from tfidf_cli.index.casing import select_display_forms
from tfidf_cli.index.variants import Variants, sum_by_id

MIN_MERGE_SIZE = 1 << 20


class LocalVocabulary(Struct):
    """The vocabulary of some shards, in which a term id is an index in `normalized_forms`."""

    normalized_forms: Strings
    counts: Ints
    inflections: Variants
    """The surface forms that differ from their normalized form."""
    casings: Variants = field(default_factory=Variants.create_empty)
    """With `--case original`, the result of `count_casings`."""


class Vocabulary(Struct, dict=True):
    """The corpus's terms. Two languages can fold one word to two normalized forms, but it is still one term."""

    normalized_forms: Strings
    term_ids: Ints
    """The term of each normalized form."""
    surface_forms: Strings
    """Each term's most frequent surface form."""
    inflections: Variants = field(default_factory=Variants.create_empty)
    """As in `LocalVocabulary`, by index in `normalized_forms`, like `casings`."""
    casings: Variants = field(default_factory=Variants.create_empty)

    @cached_property
    def display_forms(self) -> Strings:
        """Each term as output shows it."""
        if not len(self.casings.term_ids):
            return self.surface_forms
        return select_display_forms(self.surface_forms, Variants.merge([self.casings], [self.term_ids]))

    def find(self, normalized_forms: Strings, surface_forms: Strings) -> Ints:
        """Return the term with each surface form, else the term with the normalized form, else -1."""
        term_ids = look_up(surface_forms, self.surface_forms)
        return np.where(term_ids >= 0, term_ids, self.find_normalized(normalized_forms))

    def find_normalized(self, normalized_forms: Strings) -> Ints:
        term_ids: Ints = np.append(self.term_ids, np.int64(-1))[look_up(normalized_forms, self.normalized_forms)]
        return term_ids


class VocabularyMerger:
    """Merges whenever as many forms are pending as are known, so that memory is proportional to the vocabulary."""

    def __init__(self, on_merged: Callable[[Ints], None]) -> None:
        """`on_merged` receives, for each added vocabulary in turn, the merged id of each of its normalized forms."""
        self._on_merged = on_merged
        self._merged = LocalVocabulary(to_strings([]), np.zeros(0, np.int64), Variants.create_empty())
        self._pending: list[LocalVocabulary] = []
        self._pending_size = 0

    def add(self, vocabulary: LocalVocabulary) -> None:
        self._pending.append(vocabulary)
        self._pending_size += len(vocabulary.normalized_forms)
        if self._pending_size >= max(MIN_MERGE_SIZE, len(self._merged.normalized_forms)):
            self._merge_pending()

    def finish(self) -> LocalVocabulary:
        if self._pending:
            self._merge_pending()
        return self._merged

    def _merge_pending(self) -> None:
        # The known forms come first, so they keep their ids.
        tables = [self._merged, *self._pending]
        self._pending, self._pending_size = [], 0
        ids, normalized_forms = dictionary_encode_by_sorting(
            pa.concat_arrays([table.normalized_forms for table in tables])
        )
        id_maps = np.split(ids, np.cumsum([len(table.normalized_forms) for table in tables[:-1]]))
        for id_map in id_maps[1:]:
            self._on_merged(id_map.copy())
        counts = sum_by_id(ids, np.concatenate([table.counts for table in tables]), len(normalized_forms))
        inflections = Variants.merge([table.inflections for table in tables], id_maps)
        casings = Variants.merge([table.casings for table in tables], id_maps)
        self._merged = LocalVocabulary(normalized_forms, counts, inflections, casings)


def select_surface_forms(merged: LocalVocabulary, *, is_multilingual: bool) -> Vocabulary:
    """Give each normalized form its most frequent surface form, and make one term of those that would look alike."""
    inflections, form_count = merged.inflections, len(merged.normalized_forms)
    rows = inflections.select_most_frequent(
        merged.counts - sum_by_id(inflections.term_ids, inflections.counts, form_count)
    )
    inflected_ids, inflected_forms = inflections.term_ids[rows], take(inflections.forms, rows)
    surface_forms = replace_at(merged.normalized_forms, inflected_ids, inflected_forms)
    if not is_multilingual:
        return Vocabulary(
            merged.normalized_forms, np.arange(form_count, dtype=np.int32), surface_forms, inflections, merged.casings
        )
    # Normalized forms are distinct, so at least one of two equal surface forms is an inflection.
    duplicates = look_up(surface_forms, inflected_forms)
    representatives = np.arange(form_count)
    representatives[duplicates >= 0] = inflected_ids[duplicates[duplicates >= 0]]
    is_representative = representatives == np.arange(form_count)
    term_ids = (np.cumsum(is_representative, dtype=np.int32) - 1)[representatives]
    return Vocabulary(
        merged.normalized_forms,
        term_ids,
        surface_forms.filter(to_arrow(is_representative)),
        inflections,
        merged.casings,
    )
