// The page's state, its URL fragment, and the event handlers.

const [filterInput, backButton, statusLine] = ["filter", "back", "status"].map(getElement);
const [themeSection, detailSection, resultsHeading] = ["themes", "detail", "results-heading"].map(getElement);
const [cardGrid, moreButton] = ["cards", "more"].map(getElement);
const defaultHeading = resultsHeading.textContent;

// Cards are rendered a few screens at a time, so that the size of the corpus does not slow the page.
const keywordCount = records.reduce((count, { keywords }) => count + keywords.length, 0);
const CARDS_PER_PAGE = Math.min(24, Math.ceil((2000 * records.length + 1) / (keywordCount + 1)));

// {filter, keyword, card}: the filter text, the selected term, and the number of the card in which it was selected.
let state;
// {records, highlightedTerms}: the cards that `state` selects.
let view;
let cardCountBeforePrint = null;

function parseFragment() {
  const { filter = "", keyword = "", card = "" } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return terms.has(keyword) ? { filter, keyword, card } : { filter, keyword: "", card: "" };
}

const formatFragment = (values) => `#${new URLSearchParams(Object.entries(values).filter(([, value]) => value))}`;

function renderCards(count) {
  while (cardGrid.childElementCount > count) cardGrid.lastElementChild.remove();
  const newRecords = view.records.slice(cardGrid.childElementCount, count);
  for (const record of newRecords) cardGrid.append(createCard(record, view.highlightedTerms));
  moreButton.hidden = count >= view.records.length;
}

const formatMatchCount = () => `${formatNumber(view.records.length)} of ${formatCount(records.length, unit)}`;

function renderSelection() {
  const listingRecords = records.filter(({ keywords }) => keywords.some(({ term }) => term === state.keyword));
  const selectedRecord = listingRecords.find(({ number }) => String(number) === state.card);
  view = { records: listingRecords, highlightedTerms: new Set([state.keyword]) };
  detailSection.replaceChildren(...createDetail(terms.get(state.keyword), listingRecords, selectedRecord));
  resultsHeading.textContent = `Listed for ${formatMatchCount()}`;
  statusLine.textContent = "";
}

function renderFilter() {
  view = filterRecords(state.filter);
  resultsHeading.textContent = defaultHeading;
  const scope = `The filter covers only names and listed ${config.term_kind}s, not the full text.`;
  const verb = view.records.length === 1 ? "matches" : "match";
  statusLine.textContent = state.filter.trim() && `${formatMatchCount()} ${verb} “${state.filter.trim()}”. ${scope}`;
}

function render(newState, cardCount = CARDS_PER_PAGE) {
  state = newState;
  const isOverview = !state.keyword && !state.filter.trim();
  if (state.keyword) renderSelection();
  else renderFilter();
  // Assigning the same value would end an input method's composition.
  const filterText = state.keyword ? "" : state.filter;
  if (filterInput.value !== filterText) filterInput.value = filterText;
  themeSection.hidden = !isOverview || !themes.length;
  detailSection.hidden = !state.keyword;
  getElement("results").hidden = !view.records.length;
  backButton.hidden = isOverview;
  backButton.textContent = state.keyword ? "← Back" : "Show all";
  cardGrid.replaceChildren();
  renderCards(cardCount);
}

const listButtons = () => [...document.querySelectorAll("li > button")];

// Renders `newState` as a new history entry. The current entry keeps what Back has to restore.
function navigate(newState, sourceButton) {
  const focusIndex = listButtons().indexOf(sourceButton);
  const position = { cardCount: cardGrid.childElementCount, top: scrollY, focusIndex };
  render(newState);
  scrollTo(0, 0);
  history.replaceState({ ...history.state, ...position }, "");
  history.pushState({ hasPrevious: true }, "", formatFragment(state));
}

function restoreFromHistory() {
  const { cardCount, top = 0, focusIndex } = history.state ?? {};
  render(parseFragment(), cardCount);
  scrollTo(0, top);
  listButtons()[focusIndex]?.focus({ preventScroll: true });
}

function goBack() {
  if (state.keyword && history.state?.hasPrevious) history.back();
  else navigate({ filter: state.keyword ? state.filter : "", keyword: "", card: "" });
}

filterInput.addEventListener("input", () => {
  const newState = { filter: filterInput.value, keyword: "", card: "" };
  // One filter is one history entry, however many keystrokes it takes.
  if (state.keyword || !state.filter) return navigate(newState);
  render(newState);
  scrollTo(0, 0);
  history.replaceState(null, "", formatFragment(state));
});

// The second click of a double click lands on whatever the first one rendered, so it is discarded.
let hasClickNavigated = false;
for (const type of ["mousedown", "click"]) {
  const discardRepeatedClick = (event) => {
    if (event.detail < 2) hasClickNavigated = false;
    if (!hasClickNavigated) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener(type, discardRepeatedClick, { capture: true });
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  hasClickNavigated = true;
  if (button === moreButton) return renderCards(cardGrid.childElementCount + CARDS_PER_PAGE);
  if (button === backButton) return goBack();
  navigate({ ...state, keyword: button.value, card: button.closest("article")?.dataset.number ?? "" }, button);
  detailSection.focus({ preventScroll: true });
});

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("li > button")) setTabStop(target.closest("ol"), target);
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const item = event.target.closest("li");
  const neighbor = { ArrowDown: item?.nextElementSibling, ArrowUp: item?.previousElementSibling }[event.key];
  if (neighbor) {
    neighbor.firstElementChild.focus();
  } else if (event.key === "/" && event.target !== filterInput) {
    filterInput.focus();
    filterInput.select();
  } else if (event.key === "Escape" && !backButton.hidden) {
    goBack();
  } else {
    return;
  }
  event.preventDefault();
});

const endObserver = new IntersectionObserver(
  (entries) => {
    if (!entries.at(-1).isIntersecting) return;
    renderCards(cardGrid.childElementCount + CARDS_PER_PAGE);
    // Observing again fires again, in case the screen is so tall that the end is still near.
    endObserver.unobserve(moreButton);
    endObserver.observe(moreButton);
  },
  { rootMargin: "600px" },
);
endObserver.observe(moreButton);

addEventListener("beforeprint", () => {
  cardCountBeforePrint ??= cardGrid.childElementCount;
  renderCards(view.records.length);
});
addEventListener("afterprint", () => {
  renderCards(cardCountBeforePrint ?? cardGrid.childElementCount);
  cardCountBeforePrint = null;
});

// The browser cannot restore a position among cards that are not rendered yet.
history.scrollRestoration = "manual";
addEventListener("popstate", restoreFromHistory);

fillThemes(themeSection.querySelector("ol"));
getElement("prefix").hidden = !commonPrefix;
getElement("prefix").lastElementChild.textContent = commonPrefix.replace(/:$/, "");
getElement("negative-note").hidden = !records.some(({ keywords }) => keywords.at(-1)?.score < 0);
restoreFromHistory();
