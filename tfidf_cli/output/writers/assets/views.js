// Construction of the page's elements. Data enters only as text nodes and attribute values, never as markup.

const MAX_CHART_BARS = 15;
const MAX_LABELED_POINTS = 12;
const MAX_DETAIL_EXAMPLES = 8;

const numberFormat = new Intl.NumberFormat("en");
const formatNumber = (number) => numberFormat.format(number);
const formatCount = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
const formatSupport = (support, size) => `${formatNumber(support)} of ${formatCount(size, config.member_unit)}`;
const formatShare = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);
const findMax = (items, getValue) => items.reduce((max, item) => Math.max(max, getValue(item)), 0);

function createElement(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

function createSvgElement(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// User text is isolated, so that a right-to-left value does not reorder its neighbors.
const createText = (text, className) => createElement("bdi", className, text);

function createBarRow(tag, fraction, label, value) {
  const bar = createElement("span", "bar");
  bar.style.width = `${100 * fraction}%`;
  const track = createElement("span", "track", bar, ...label);
  return createElement(tag, "bar-row", track, " ", createElement("span", "value", value));
}

function createKeywordItem(term, fraction, value, suffix) {
  const button = createBarRow("button", fraction, [createText(term, "term"), suffix], value);
  Object.assign(button, { type: "button", value: term, tabIndex: -1 });
  return createElement("li", "", button);
}

// Tab stops once in a list, and the arrow keys move within it.
function setTabStop(list, button = list.querySelector(".match") ?? list.querySelector("button")) {
  for (const other of list.querySelectorAll("button")) other.tabIndex = other === button ? 0 : -1;
}

// Gives the values of a list one width, so that its bars have one scale.
function alignValues(list) {
  const maxLength = findMax([...list.querySelectorAll(".value")], (value) => value.textContent.length);
  list.style.setProperty("--value-length", maxLength);
}

function fillThemes(list) {
  for (const { term, support } of themes) {
    list.append(createKeywordItem(term, support / themes[0].support, formatSupport(support, config.member_count)));
  }
  alignValues(list);
  setTabStop(list);
}

// Returns the text that precedes a record's name: "stars: ", "row ", or nothing.
function getNameLabel() {
  if (config.group_columns.length) return `${config.group_columns.join(" / ")}: `;
  return commonPrefix.endsWith(":") ? `${unit} ` : "";
}

function createExample([member, before, match, after], { className, record, showsMember = config.grouped }) {
  const quote = createElement("p", "", before, createElement("mark", "", match), after);
  quote.dir = "auto";
  // Only the file name of a path is shown. An id such as Q1/Q2 has no suffix.
  const memberName = showsMember && member.replace(/^.*[/\\](?=[^/\\]+\.\w+(:\d+)?$)/, "");
  const sources = [record && getNameLabel() + record.name, memberName].filter(Boolean).map((name) => createText(name));
  return createElement("blockquote", className, quote, sources.length && createElement("cite", "", ...sources));
}

function createCardHeading({ name, size }) {
  const directory = config.has_path_names ? (name.match(/^.*[/\\](?=.)/)?.[0] ?? "") : "";
  return createElement(
    "h3",
    "",
    directory && createText(directory, "directory"),
    createElement("span", "label", getNameLabel()),
    createText(name.slice(directory.length), "name"),
    config.grouped && createElement("span", "label", `, ${formatCount(size, config.member_unit)}`),
  );
}

function createCard(record, highlightedTerms) {
  const { keywords } = record;
  const getMagnitude = ({ score, support }) => (config.grouped ? support : Math.abs(score));
  const maxMagnitude = findMax(keywords, getMagnitude) || 1;
  // Three significant digits, and at least one decimal, so that a score never looks like a count.
  const decimals = Math.min(8, Math.max(1, 2 - Math.floor(Math.log10(maxMagnitude))));
  const list = createElement("ol");
  for (const keyword of keywords) {
    const { term, score, count, support, examples } = keyword;
    const value = config.grouped ? formatSupport(support, record.size) : score.toFixed(decimals);
    const otherCount = config.grouped ? 0 : terms.get(term).listingCount - 1;
    const suffix = otherCount && createElement("span", "other-count", `+${formatNumber(otherCount)}`);
    const item = createKeywordItem(term, getMagnitude(keyword) / maxMagnitude, value, suffix);
    const button = item.firstElementChild;
    button.title = `${formatCount(count, "occurrence")}, score ${score.toPrecision(3)}`;
    button.classList.toggle("negative", score < 0);
    button.classList.toggle("match", highlightedTerms.has(term));
    if (examples?.length) item.append(createExample(examples[0], { className: "print-only" }));
    list.append(item);
  }
  alignValues(list);
  setTabStop(list);

  const columns = record.columns.map(([name, value]) =>
    createElement("div", "", createElement("dt", "", createText(name)), createElement("dd", "", createText(value))),
  );
  const [example] = (keywords.find(({ term }) => highlightedTerms.has(term)) ?? keywords[0])?.examples ?? [];
  const card = createElement(
    "article",
    "panel",
    createCardHeading(record),
    columns.length && createElement("dl", "", ...columns),
    list,
    example && createExample(example, { className: "screen-only" }),
  );
  card.dataset.number = record.number;
  return card;
}

// A point is {record, support, share}.
function createBarChart(points, selectedRecord) {
  const maxShare = findMax(points, ({ share }) => share) || 1;
  const chart = createElement("ul", "bar-chart");
  for (const { record, support, share } of points) {
    const label = [createText(getNameLabel() + record.name)];
    const row = createBarRow("li", share / maxShare, label, formatSupport(support, record.size));
    row.lastElementChild.before(createElement("span", "share", formatShare(share)), " ");
    row.classList.toggle("match", record === selectedRecord);
    chart.append(row);
  }
  alignValues(chart);
  return chart;
}

// The x axis is time, so a period without rows leaves a gap. Coordinates are percentages, so that text keeps its size.
function createTrendChart(points, selectedRecord) {
  const times = points.map(({ record }) => parsePeriod(record.name));
  const maxShare = findMax(points, ({ share }) => share) || 1;
  const getX = (index) => `${(100 * (times[index] - times[0])) / (times.at(-1) - times[0])}%`;
  const getY = (index) => `${100 - (100 * points[index].share) / maxShare}%`;
  const chart = createSvgElement("svg", { class: "trend-chart", role: "img", "aria-label": `Share by ${unit}` });
  chart.append(createSvgElement("line", { class: "axis", x2: "100%", y1: "100%", y2: "100%" }));
  for (let index = 1; index < points.length; index++) {
    const endpoints = { x1: getX(index - 1), y1: getY(index - 1), x2: getX(index), y2: getY(index) };
    chart.append(createSvgElement("line", endpoints));
  }
  const peakIndex = points.findIndex(({ share }) => share === maxShare);
  const middleIndex = Math.floor((points.length - 1) / 2);
  const isMiddleCentered = Math.abs(parseFloat(getX(middleIndex)) - 50) < 15;
  for (const [index, { record, support, share }] of points.entries()) {
    const [x, y, isSelected] = [getX(index), getY(index), record === selectedRecord];
    const title = createSvgElement("title", {}, `${record.name}: ${formatSupport(support, record.size)}`);
    const radius = isSelected ? 6 : points.length > 60 ? 2 : 4;
    chart.append(createSvgElement("circle", { class: isSelected ? "match" : "", cx: x, cy: y, r: radius }, title));
    if (points.length <= MAX_LABELED_POINTS ? share : index === peakIndex) {
      chart.append(createSvgElement("text", { class: "share", x, y, dy: -10 }, formatShare(share)));
    }
    if (index === 0 || index === points.length - 1 || (index === middleIndex && isMiddleCentered)) {
      chart.append(createSvgElement("text", { x, y: "100%", dy: 22 }, record.name));
    }
  }
  return chart;
}

function createChartSection(entry, selectedRecord) {
  const supportByNumber = new Map(entry.groups.map(({ number, support }) => [number, support]));
  const points = records.map((record) => {
    const support = supportByNumber.get(record.number) ?? 0;
    return { record, support, share: support / record.size };
  });
  const datedPoints = config.period ? points.filter(({ record }) => !isNaN(parsePeriod(record.name))) : [];
  const heading = createElement("h3", "", `Share of each ${unit}’s ${config.member_unit}s`);
  const fullChart = createBarChart(points, selectedRecord);
  if (datedPoints.length < 2 && points.length <= MAX_CHART_BARS) return createElement("div", "", heading, fullChart);

  const largestPoints = points.filter(({ support }) => support).sort((a, b) => b.support - a.support);
  const chart =
    datedPoints.length < 2
      ? createBarChart(largestPoints.slice(0, MAX_CHART_BARS), selectedRecord)
      : createTrendChart(datedPoints, selectedRecord);
  const summary = createElement("summary", "", `All ${formatCount(points.length, unit)}`);
  return createElement("div", "", heading, chart, createElement("details", "", summary, fullChart));
}

// A theme has examples of its own, from the whole corpus. A keyword's come from the cards, the selected one first.
function createExamples(entry, listingRecords, selectedRecord) {
  if (entry.examples?.length && !selectedRecord) {
    return entry.examples.map((example) => createExample(example, { showsMember: true }));
  }
  const examples = [];
  for (const record of new Set([selectedRecord, ...listingRecords].filter(Boolean))) {
    if (examples.length >= MAX_DETAIL_EXAMPLES) break;
    const keyword = record.keywords.find(({ term }) => term === entry.term);
    examples.push(...(keyword.examples ?? []).map((example) => createExample(example, { record })));
  }
  return examples;
}

function createDetail(entry, listingRecords, selectedRecord) {
  const examples = createExamples(entry, listingRecords, selectedRecord);
  const share = formatShare(entry.support / config.member_count);
  const summary = `Occurs in ${formatSupport(entry.support, config.member_count)} (${share})`;
  return [
    createElement("h2", "", createText(entry.term), " ", createElement("small", "", summary)),
    entry.groups.length && createChartSection(entry, selectedRecord),
    examples.length && createElement("div", "examples", createElement("h3", "", "Examples"), ...examples),
  ].filter(Boolean);
}
