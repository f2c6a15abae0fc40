"""Counting one batch of documents. Shards are independent, so this runs in any process."""

from copy import replace

from msgspec import Struct, field

from tfidf_cli.analysis.analyzer import analyze_batch
from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.arrays.types import Ints, Strings
from tfidf_cli.index.count_matrix import CountMatrix
from tfidf_cli.index.fields import Fields
from tfidf_cli.index.stored_text import encode_batch
from tfidf_cli.index.term_counts import count_terms
from tfidf_cli.index.vocabulary import LocalVocabulary
from tfidf_cli.ingest.batch import Diagnostics, DocumentBatch


class Shard(Struct):
    """The counts of consecutive documents. A shard stays in the process that counted it."""

    names: Strings
    counts: Fields[CountMatrix]
    language_ids: Ints
    """Each document's main language, as an index in `languages.CODES`."""
    columns: dict[str, Strings] = field(default_factory=dict)
    """The values of each `--keep-column`."""
    sizes: Ints | None = None
    """If the documents are groups, their numbers of members."""
    stored_text: bytes | None = None
    """With `--examples`, the result of `encode_batch`. A shard that is merged from others has none."""

    def remap_terms(self, term_ids: Fields[Ints]) -> Shard:
        """Return the shard with each term id t replaced by `term_ids[t]` of its field."""
        return replace(
            self, counts=self.counts.map(lambda counts, ids: counts.remap_terms(ids, term_ids.words), term_ids)
        )


class ShardSummary(Struct):
    """What the main process needs to know about a shard."""

    vocabularies: Fields[LocalVocabulary]
    document_count: int
    token_count: int
    fragment_index: int | None
    languages: set[str]
    diagnostics: Diagnostics


def count_batch(
    batch: DocumentBatch, chain: AnalysisChain, *, phrases: bool, store_text: bool = False
) -> tuple[Shard, ShardSummary]:
    stream = analyze_batch(batch, chain)
    words = count_terms(stream, chain)
    counts, vocabularies = Fields(words.counts), Fields(words.vocabulary)
    if phrases:
        from tfidf_cli.index.phrase_counts import count_phrases

        phrase_counts, phrase_vocabulary = count_phrases(stream, words.token_term_ids, chain)
        counts, vocabularies = Fields(words.counts, phrase_counts), Fields(words.vocabulary, phrase_vocabulary)
    summary = ShardSummary(
        vocabularies, len(batch.names), stream.token_count, batch.fragment_index, stream.languages, batch.diagnostics
    )
    stored_text = encode_batch(batch) if store_text else None
    return Shard(batch.names, counts, stream.language_ids, batch.columns, stored_text=stored_text), summary
