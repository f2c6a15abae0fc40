"""A background: the statistics of one corpus, for scoring the documents of another."""

from copy import replace

import numpy as np
import pyarrow as pa
from msgspec import Struct

from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.arrays.arrow import look_up, take
from tfidf_cli.index.statistics import CollectionStatistics
from tfidf_cli.index.vocabulary import Vocabulary


class Background(Struct):
    chain: AnalysisChain
    """Includes the lexicon, so that a later release analyzes text as the one that fitted the background did."""
    vocabulary: Vocabulary
    statistics: CollectionStatistics
    languages: list[str]

    def align_vocabulary(self, own: Vocabulary) -> Vocabulary:
        """Renumber a corpus's terms: first the background's, with its surface forms, and then the unseen ones."""
        known = self.vocabulary
        # Normalized forms take precedence, since a surface form depends on the other documents of the same run.
        term_ids = known.find_normalized(own.normalized_forms)
        term_ids[term_ids < 0] = look_up(take(own.surface_forms, own.term_ids[term_ids < 0]), known.surface_forms)
        unseen_ids, unseen_indices = np.unique(own.term_ids[term_ids < 0], return_inverse=True)
        term_ids[term_ids < 0] = len(known.surface_forms) + unseen_indices
        return replace(
            own,
            # The background's forms follow the corpus's, for queries and external documents.
            normalized_forms=pa.concat_arrays([own.normalized_forms, known.normalized_forms]),
            term_ids=np.concatenate([term_ids, known.term_ids]),
            surface_forms=pa.concat_arrays([known.surface_forms, take(own.surface_forms, unseen_ids)]),
        )

    def extend_statistics(self, term_count: int) -> CollectionStatistics:
        """Return the statistics, padded to `term_count` terms with unseen ones."""
        known = self.statistics
        padding = (0, term_count - len(known.df))
        return replace(
            known,
            df=np.pad(known.df, padding),
            collection_frequency=np.pad(known.collection_frequency, padding),
            term_mask=np.pad(known.term_mask, padding, constant_values=True),
        )
