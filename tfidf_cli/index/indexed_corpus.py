"""An index together with the statistics that its documents are scored against."""

from copy import replace
from typing import Self

from msgspec import Struct

from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.analysis.config import AnalysisConfig
from tfidf_cli.arrays.types import Bools
from tfidf_cli.config import format_flag
from tfidf_cli.errors import EmptyCorpusError
from tfidf_cli.index.background import Background
from tfidf_cli.index.fields import Fields
from tfidf_cli.index.groups import merge_groups
from tfidf_cli.index.sharded_index import ShardedIndex
from tfidf_cli.index.statistics import CollectionStatistics, compute_term_mask


class IndexedCorpus(Struct):
    index: ShardedIndex
    """One row per document. If the corpus is grouped, a document is a group."""
    member_index: ShardedIndex
    """One row per member, named by its group. It is `index` unless the corpus is grouped."""
    chain: AnalysisChain
    own_statistics: Fields[CollectionStatistics]
    """Of `index`, before the df limits."""
    member_statistics: Fields[CollectionStatistics]
    """Of `member_index`. The df limits apply to these values."""
    statistics: Fields[CollectionStatistics]
    """What scores are computed from: `own_statistics` after the df limits, or the background's."""
    uses_background: bool

    @classmethod
    def create(
        cls, members: ShardedIndex, chain: AnalysisChain, background: Background | None, *, grouped: bool = False
    ) -> Self:
        if background:
            words = background.align_vocabulary(members.vocabularies.words)
            members = replace(members, vocabularies=replace(members.vocabularies, words=words))
        index = members
        own = member_statistics = members.compute_statistics()
        if grouped:
            index = merge_groups(members)
            own = index.compute_statistics().map(
                lambda of_groups, of_members: replace(of_groups, unit_df=of_members.unit_df), member_statistics
            )
        if background:
            statistics = replace(own, words=background.extend_statistics(len(own.words.df)))
        else:
            term_masks = member_statistics.map(
                lambda field, vocabulary: compute_term_mask(field, vocabulary.surface_forms, chain.config),
                index.vocabularies,
            )
            statistics = own.map(lambda field, term_mask: replace(field, term_mask=term_mask), term_masks)
        return cls(index, members, chain, own, member_statistics, statistics, background is not None)

    @property
    def grouped(self) -> bool:
        return self.index is not self.member_index

    @property
    def has_phrases(self) -> bool:
        return self.statistics.phrases is not None

    @property
    def is_present(self) -> Fields[Bools]:
        """Whether each term occurs in the indexed documents and passes the df limits."""
        return self.own_statistics.map(lambda own, scored: (own.df > 0) & scored.term_mask, self.statistics)

    def validate_df_limits(self) -> None:
        """Raise `EmptyCorpusError` if the df limits remove every term. A corpus of stop words is not an error."""
        term_mask, members = self.statistics.keywords.term_mask, self.member_statistics.keywords
        if self.uses_background or not len(term_mask) or term_mask.any():
            return
        unit = "members of groups" if self.grouped else "documents"
        df_range = f"terms occur in {members.df.min():,} to {members.df.max():,} of {members.document_count:,} {unit}"
        raise EmptyCorpusError(f"{format_df_limits(self.chain.config)} leaves no term: {df_range}", "Relax the limits")


def format_df_limits(config: AnalysisConfig) -> str:
    limits = {"min_df": config.min_df, "max_df": config.max_df, "max_terms": config.max_terms}
    return " with ".join(f"{format_flag(name)} {value}" for name, value in limits.items() if value is not None)
