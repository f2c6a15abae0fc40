"""A vectorized stemmer for a table of plural rules."""

import numpy as np

from tfidf_cli.arrays.arrow import (
    count_characters,
    get_bytes_and_offsets,
    join_strings,
    take,
    to_strings,
    wrap_strings,
)
from tfidf_cli.arrays.types import Ints, Strings

_DEFAULT_MIN_STEM_LENGTH = 3
_NO_RULE = -1


class PluralStemmer:
    """A table has one rule per line: `WORD NORMALIZED_FORM`, or `-SUFFIX -REPLACEMENT [MIN_STEM_LENGTH]`.

    A whole-word rule takes precedence, then the longest suffix. The rules form a trie of reversed bytes, which all
    words descend together, one byte per iteration.
    """

    def __init__(self, table: str) -> None:
        rules = [line.split() for line in table.splitlines() if line.strip()]
        edges: dict[tuple[int, int], int] = {}
        rule_nodes = []
        for form, *_ in rules:
            node = 0
            for byte in reversed(form.removeprefix("-").encode()):
                node = edges.setdefault((node, byte), len(edges) + 1)
            rule_nodes.append(node)
        self._children = np.zeros((len(edges) + 1, 256), np.int16)
        for edge, child in edges.items():
            self._children[edge] = child
        self._suffix_rule_ids, self._word_rule_ids = np.full((2, len(edges) + 1), _NO_RULE)
        for rule_id, ((form, *_), node) in enumerate(zip(rules, rule_nodes, strict=True)):
            (self._suffix_rule_ids if form.startswith("-") else self._word_rule_ids)[node] = rule_id
        suffixes = [form.removeprefix("-") for form, *_ in rules]
        stem_lengths = [int(rule[2]) if len(rule) > 2 else _DEFAULT_MIN_STEM_LENGTH for rule in rules]
        # Each array ends with the entry that _NO_RULE indexes.
        self._min_word_lengths = np.array(
            [*(len(suffix) + stem for suffix, stem in zip(suffixes, stem_lengths, strict=True)), 0]
        )
        self._suffix_byte_counts = np.array([*(len(suffix.encode()) for suffix in suffixes), 0])
        self._replacements = to_strings([*(replacement.removeprefix("-") for _, replacement, *_ in rules), ""])

    def stem(self, words: Strings, indices: Ints) -> tuple[Ints, Strings]:
        """Return those of `indices` where a rule applies, and the normalized forms of the words there."""
        rule_ids = self._find_rules(words, indices)
        matched = np.flatnonzero(rule_ids != _NO_RULE)
        data, offsets = get_bytes_and_offsets(take(words, matched))
        # Stems and suffixes alternate.
        part_offsets = np.repeat(offsets, 2)[:-1]
        part_offsets[1::2] = offsets[1:] - self._suffix_byte_counts[rule_ids[matched]]
        stems = take(wrap_strings(data, part_offsets), np.arange(0, 2 * len(matched), 2))
        return matched, join_strings(stems, take(self._replacements, rule_ids[matched]))

    def _find_rules(self, words: Strings, active: Ints) -> Ints:
        """Return each word's rule id. Only the words at the indices `active` are examined."""
        data, offsets = get_bytes_and_offsets(words)
        lengths = count_characters(words)
        rule_ids = np.full(len(words), _NO_RULE)
        nodes, cursors = np.zeros(len(active), np.intp), offsets[active + 1].astype(np.intp)
        while len(active):
            cursors -= 1
            nodes = self._children[nodes, data[cursors]].astype(np.intp)
            in_trie = np.flatnonzero(nodes)
            active, nodes, cursors = active[in_trie], nodes[in_trie], cursors[in_trie]
            is_whole_word = cursors == offsets[active]
            candidates = np.where(is_whole_word, self._word_rule_ids[nodes], self._suffix_rule_ids[nodes])
            applies = (candidates != _NO_RULE) & (
                is_whole_word | (lengths[active] >= self._min_word_lengths[candidates])
            )
            rule_ids[active[applies]] = candidates[applies]
            if is_whole_word.any():
                active, nodes, cursors = active[~is_whole_word], nodes[~is_whole_word], cursors[~is_whole_word]
        return rule_ids
