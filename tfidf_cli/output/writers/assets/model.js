// The embedded data, and what is derived from it.

const getElement = (id) => document.getElementById(id);
const readJson = (id) => JSON.parse(getElement(id).textContent);
const readRows = (id) => readJson(id).slice(1);

const config = readJson("config");
const unit = config.grouped ? (config.period ?? "group") : config.member_unit;

// A column is [name, value], and an example is [document, before, match, after].
const records = readRows("documents").map(([document, number, size, columns, keywords]) => ({
  document,
  number,
  size,
  columns,
  keywords: keywords.map(([score, term, count, support, examples]) => ({ term, score, count, support, examples })),
}));

// A group is {number, support}. `listingCount` is the number of records that list the term.
const terms = new Map();
for (const [term, themeRank, support, forms, groups, examples] of readRows("terms")) {
  terms.set(term, { term, themeRank, support, forms, groups, examples, listingCount: 0, foldedForms: null });
}
for (const { keywords } of records) for (const { term } of keywords) terms.get(term).listingCount++;

const themes = [...terms.values()]
  .filter((entry) => entry.themeRank && entry.support > 1)
  .sort((a, b) => a.themeRank - b.themeRank);

const NO_VALUE = "(no value)";
const collator = new Intl.Collator("en", { numeric: true });

// Compares group names column by column. The collator alone would put -1 before -2, and 4.5 before 4.25.
function compareGroupNames(leftName, rightName) {
  const rightValues = rightName.split(" / ");
  for (const [index, left] of leftName.split(" / ").entries()) {
    const right = rightValues[index] ?? "";
    const order =
      (left === NO_VALUE) - (right === NO_VALUE) ||
      isNaN(left) - isNaN(right) ||
      left - right ||
      collator.compare(left, right);
    if (order) return order;
  }
  return collator.compare(leftName, rightName);
}

if (config.grouped) records.sort((a, b) => compareGroupNames(a.document, b.document));

// Returns the directory, or the file and its colon, with which every name starts.
function findCommonPrefix() {
  if (!config.has_path_names) return "";
  let prefix = records[0].document;
  for (const { document: name } of records) while (!name.startsWith(prefix)) prefix = prefix.slice(0, -1);
  const hasNumberedNames = !config.grouped && config.member_unit !== "document";
  return (hasNumberedNames && prefix.match(/^.*:(?=\d*$)/)?.[0]) || (prefix.match(/^.*[/\\]/)?.[0] ?? "");
}

const commonPrefix = findCommonPrefix();
for (const record of records) record.name = record.document.slice(commonPrefix.length) || record.document;

// Returns the start time of 2026, 2026-Q1, 2026-01, 2026-W03 or 2026-01-15, to within a week, or NaN.
function parsePeriod(name) {
  const [, year, kind, index = 1, day = 1] = name.match(/^(\d{4})(?:-([QW]?)(\d+)(?:-(\d+))?)?$/) ?? [];
  if (kind === "W") return Date.UTC(year, 0, 7 * index - 6);
  return Date.UTC(year, (index - 1) * (kind === "Q" ? 3 : 1), day);
}
