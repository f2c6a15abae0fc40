"""Build the table of English word classes from WordNet 3.0.

    python benchmarks/word_classes.py /usr/share/wordnet

WordNet counts how often each lemma was tagged as a noun, verb, adjective or adverb. Those counts are distributed over
the lemma's inflected forms, and a form is listed if its most frequent use is not the one that its suffix suggests.
"""

import re
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from tfidf_cli.analysis.pos_tags import DATA_DIRECTORY, PART_OF_SPEECH, PosTag, load_tag_lexicon
from tfidf_cli.arrays.arrow import to_strings

TAGS_BY_FILE = {"noun": PosTag.NOUN, "verb": PosTag.VERB, "adj": PosTag.ADJECTIVE, "adv": PosTag.ADVERB}
SYNSET_TYPES = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
MIN_FREQUENCIES = {PosTag.NOUN: 0, PosTag.VERB: 0.3, PosTag.PARTICIPLE: 0.5}
"""A form below its tag's frequency, or below 1 for the other tags, keeps the tag of its suffix."""
MIN_EVERYDAY_FREQUENCY = 30

type TagFrequencies = dict[PosTag, float]


def read_lemma_frequencies(directory: Path) -> dict[tuple[str, str], float]:
    """Return each (lemma, part of speech)'s tagged uses, plus 0.5 per sense, since most senses were never tagged."""
    frequencies = {}
    for part in TAGS_BY_FILE:
        for line in (directory / f"index.{part}").read_text().splitlines():
            lemma, _, sense_count = line.split(" ")[:3]
            if lemma.isalpha():
                frequencies[lemma, part] = int(sense_count) / 2
    for line in (directory / "cntlist.rev").read_text().splitlines():
        sense_key, _, count = line.split()
        lemma, lexical_sense = sense_key.split("%")
        if (key := (lemma, SYNSET_TYPES[lexical_sense[0]])) in frequencies:
            frequencies[key] += int(count)
    return frequencies


def inflect_lemma(lemma: str, suffix: str) -> str:
    if suffix == "ing":
        return re.sub(r"(?<=[^e])e$", "", lemma) + suffix
    if re.search(r"[^aeiou]y$", lemma):
        return lemma[:-1] + ("ies" if suffix == "s" else "i" + suffix)
    if suffix == "s":
        return lemma + ("es" if re.search(r"(s|x|z|ch|sh)$", lemma) else "s")
    return lemma.removesuffix("e") + suffix


def generate_forms(
    lemma: str, part: str, frequency: float, irregular_forms: list[str]
) -> Iterator[tuple[str, PosTag, float]]:
    """Yield each form of `lemma` with its tag and its approximate share of `frequency`."""
    yield lemma, TAGS_BY_FILE[part], 0.4 if part == "verb" else 1
    if part == "noun":
        yield inflect_lemma(lemma, "s"), PosTag.NOUN, 0.4
    elif part == "adj" and frequency > 10 and len(lemma) < 6:
        yield from ((inflect_lemma(lemma, suffix), PosTag.ADJECTIVE, 0.1) for suffix in ("er", "est"))
    elif part == "verb":
        yield inflect_lemma(lemma, "s"), PosTag.VERB, 0.15
        gerunds = {form for form in irregular_forms if form.endswith("ing")}
        pasts = {form for form in irregular_forms if form.isalpha() and not form.endswith(("ing", "s"))} - {lemma}
        yield from ((form, PosTag.GERUND, 0.15) for form in gerunds or [inflect_lemma(lemma, "ing")])
        yield from ((form, PosTag.PARTICIPLE, 0.4) for form in pasts or [inflect_lemma(lemma, "ed")])


def compute_form_frequencies(directory: Path) -> dict[str, TagFrequencies]:
    irregular_forms = defaultdict(list)
    for line in (directory / "verb.exc").read_text().splitlines():
        form, lemma = line.split()[:2]
        irregular_forms[lemma].append(form)
    frequencies: dict[str, TagFrequencies] = defaultdict(lambda: defaultdict(float))
    for (lemma, part), frequency in read_lemma_frequencies(directory).items():
        for form, tag, share in generate_forms(lemma, part, frequency, irregular_forms[lemma]):
            frequencies[form][tag] += frequency * share
    return frequencies


def select_part_of_speech(frequencies: TagFrequencies) -> PosTag:
    """The thresholds favor nouns, since the chunker can still remove a verb by its context."""
    total = sum(frequencies.values())
    noun_share, verb_share = frequencies[PosTag.NOUN] / total, frequencies[PosTag.VERB] / total
    if frequencies[PosTag.ADVERB] > total / 2:
        return PosTag.ADVERB
    if frequencies[PosTag.PARTICIPLE] and not verb_share and noun_share < 0.25:
        return PosTag.PARTICIPLE
    if frequencies[PosTag.GERUND]:
        return PosTag.GERUND
    if verb_share > 0.5 and noun_share < 0.03:
        return PosTag.VERB
    if verb_share > 0.6:
        return PosTag.MOSTLY_VERB
    return PosTag.ADJECTIVE if frequencies[PosTag.ADJECTIVE] > total / 2 and noun_share < 0.2 else PosTag.NOUN


def main(directory: Path) -> None:
    forms = dict(sorted(compute_form_frequencies(directory).items()))
    guesses = load_tag_lexicon("en").guess_tags(to_strings(list(forms))) & PART_OF_SPEECH.value
    forms_by_tag = defaultdict(list)
    for (form, frequencies), guess in zip(forms.items(), guesses.tolist(), strict=True):
        total, tag = sum(frequencies.values()), select_part_of_speech(frequencies)
        guessed_tag = PosTag(guess or PosTag.NOUN)
        if total < MIN_FREQUENCIES.get(tag, 1):
            tag = guessed_tag
        if tag != guessed_tag:
            forms_by_tag[tag].append(form)
        if tag == PosTag.NOUN and frequencies[PosTag.VERB] > 0.05 * total:
            forms_by_tag[PosTag.ALSO_VERB].append(form)
        if tag == PosTag.NOUN and frequencies[PosTag.ADJECTIVE] > max(total / 2, 1):
            forms_by_tag[PosTag.ALSO_ADJECTIVE].append(form)
        if total > MIN_EVERYDAY_FREQUENCY:
            forms_by_tag[PosTag.EVERYDAY].append(form)
    license_lines = takewhile(lambda line: line.startswith(" "), (directory / "index.noun").read_text().splitlines())
    lines = ["# Derived from WordNet 3.0 by benchmarks/word_classes.py. Make corrections in en.txt.", "#"]
    lines += [re.sub(r"^ +\d+", "#", line).rstrip() for line in license_lines]
    for tag, words in sorted(forms_by_tag.items()):
        lines += ["", f"[{str(tag.name).lower()}]", textwrap.fill(" ".join(words), 120)]
    (DATA_DIRECTORY / "wordnet.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
