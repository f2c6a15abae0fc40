// Matching of the filter text against names and listed keywords.

// Accents, Hebrew points, and Arabic vowels, hamza and tatweel. The marks of other scripts distinguish words.
const OPTIONAL_MARKS = /[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670\p{Cf}]/gu;
const LETTER_VARIANTS = { ı: "i", ß: "ss", ς: "σ", ٱ: "ا", ى: "ي", ی: "ي", ک: "ك", ة: "ه", "’": "'" };
const VARIANT_PATTERN = new RegExp(`[${Object.keys(LETTER_VARIANTS).join("")}]`, "g");
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

function foldText(text) {
  const lowerCase = text.normalize("NFKD").toLowerCase().replace(OPTIONAL_MARKS, "");
  return lowerCase.replace(VARIANT_PATTERN, (letter) => LETTER_VARIANTS[letter]);
}

function splitWords(text) {
  return text.split(/\s+/).flatMap((word) => {
    if (!UNSPACED_SCRIPT.test(word)) return word ? [word] : [];
    const segments = [...new Intl.Segmenter("zh", { granularity: "word" }).segment(word)];
    return segments.filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment);
  });
}

// Returns the terms of which any form contains `word`. The forms are the corpus's, so a plural that the corpus
// never uses is matched through its singular.
function findTerms(word) {
  const singulars = [word.replace(/ies$/, "y"), word.replace(/(?<=[sxzho])es$/, ""), word.replace(/(?<!s)s$/, "")];
  const patterns = [word, ...singulars.filter((singular) => singular !== word).map((singular) => ` ${singular} `)];
  const matchingTerms = new Set();
  for (const entry of terms.values()) {
    entry.foldedForms ??= foldText(` ${[entry.term, ...entry.forms].join(" ")} `);
    if (patterns.some((pattern) => entry.foldedForms.includes(pattern))) matchingTerms.add(entry.term);
  }
  return matchingTerms;
}

// Returns the records that match every word of `text`, those with more keyword matches first, and the matching terms.
function filterRecords(text) {
  const queries = splitWords(text).map(foldText).map((word) => ({ word, matchingTerms: findTerms(word) }));
  const recordsByNameMatches = Array.from({ length: queries.length + 1 }, () => []);
  for (const record of records) {
    const unmatched = queries.filter((query) => !record.keywords.some(({ term }) => query.matchingTerms.has(term)));
    if (unmatched.every(({ word }) => (record.foldedName ??= foldText(record.name)).includes(word))) {
      recordsByNameMatches[unmatched.length].push(record);
    }
  }
  return {
    records: recordsByNameMatches.flat(),
    highlightedTerms: new Set(queries.flatMap((query) => [...query.matchingTerms])),
  };
}
