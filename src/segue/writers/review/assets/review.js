// Holds the review page's parts, and draws them after every change. controls.js connects the user's actions to this.

const STATUS_MILLISECONDS = 5000;
const MOST_WARNINGS_SHOWN = 3;
const SHORT_CONTENTS = 8; // entries; any more need the room that the open instructions would take

const data = JSON.parse(byId("data").textContent);
const segmenting = new Segmenting(data);
const editHistory = new EditHistory(data, segmenting);
const editor = new Editor(data, segmenting, editHistory);
const view = new View(data);
const recording = new Player(data.times, say);
const otherPages = editHistory.recordsOfOtherPages();
let segments = [];
let offers = []; // the edits of other pages that this one lacks
let chosenSentence = null; // the one that the keyboard and the sentence menu act on
let typingField = null; // the title that is being typed
let statusTimer = null;

function say(message) {
  byId("status").textContent = message;
  clearTimeout(statusTimer);
  statusTimer = setTimeout(() => (byId("status").textContent = ""), STATUS_MILLISECONDS);
}

// The index of the segment that holds a sentence.
const segmentIndexOf = (sentence) => countWhile(segments.length, (index) => segments[index].first <= sentence) - 1;
const startsSegment = (sentence) => segments[segmentIndexOf(sentence)].first === sentence;

// Draw the present state, and keep both the reading place and the focus.
function draw() {
  if (segments.length) noteReadingPlace(view.spans);
  const focused = document.activeElement;
  const focusedSegment = segments[focused.closest("section")?.dataset.index];
  segments = segmenting.segments(editHistory.state);
  const broken = brokenRules(data, segments);
  drawBar(broken);
  view.draw(segments, new Set(broken.map(({ index }) => index)), typingField);
  drawOtherPages();
  restoreReadingPlace();
  if (focusedSegment && document.activeElement !== focused) {
    // If the card with the focus is gone, the sentence at which it started takes the focus.
    (focused.isConnected ? focused : view.spans[focusedSegment.first]).focus({ preventScroll: true });
  }
  chooseSentence(null);
  markCurrentSegment();
}

function drawBar(broken) {
  const lines = broken.slice(0, MOST_WARNINGS_SHOWN).map(warningLine);
  if (broken.length > MOST_WARNINGS_SHOWN) lines.at(-1).append(` And ${broken.length - MOST_WARNINGS_SHOWN} more.`);
  if (editHistory.isUnsaved) {
    lines.push(warningLine({ message: "This browser cannot keep your edits: download the JSON before you leave." }));
  }
  replaceIfChanged(byId("warnings"), lines);
  const count = plural(segments.length, view.noun);
  setText(byId("count"), count);
  Object.assign(byId("level"), { value: editHistory.state.step, ariaValueText: count });
  drawHistoryButton(byId("undo"), editHistory.past.at(-1));
  drawHistoryButton(byId("redo"), editHistory.future.at(-1));
  drawCurve(byId("curve"), data, segments);
}

// A warning about one segment starts with a link to it.
function warningLine({ index, message }) {
  if (index === undefined) return element("p", {}, message);
  const { first, title } = segments[index];
  const place = data.times ? formatTime(data.times[first]) : `${index + 1}.`;
  const link = element("a", { href: `#segment-${first}` }, `${place} `, element("bdi", {}, oneLine(title)));
  link.dataset.sentence = first;
  return element("p", {}, link, ` ${message}`);
}

function drawHistoryButton(button, nextEntry) {
  setEnabled(button, nextEntry !== undefined);
  button.title = nextEntry ? `${button.textContent} ${nextEntry.action}` : "";
}

function drawOtherPages() {
  offers = offersFrom(otherPages, editHistory, segments);
  byId("other-pages").hidden = offers.length === 0;
  replaceIfChanged(byId("offers"), offers.map(offerItem));
}

function offerItem({ edits, isThisText }, index) {
  const titles = Object.values(edits.titles).map((title) => `“${oneLine(title)}”`);
  const parts = [`${edits.added.length} added`, `${edits.removed.length} removed`, plural(titles.length, "title")];
  const origin = isThisText ? "From another page of this text" : "From an older Segue, perhaps for another text";
  const examples = titles.length ? ` (${titles.slice(0, 3).join(", ")})` : "";
  const button = element("button", { value: index }, "Apply these edits");
  return element("li", {}, element("p", { className: "soft" }, `${origin}: ${parts.join(", ")}${examples}.`), button);
}

// Show in the contents and on the curve which segment is being read.
function markCurrentSegment() {
  if (!segments.length) return;
  const line = readingLine() + 40;
  const sections = byId("segments").children;
  const begun = countWhile(sections.length, (index) => sections[index].getBoundingClientRect().top <= line);
  const { first, end } = segments[Math.max(0, begun - 1)];
  highlightOnCurve(byId("curve"), data, first, end);
  const { link } = view.cards.get(first);
  if (link.ariaCurrent) return;
  byId("contents").querySelector("[aria-current]")?.removeAttribute("aria-current");
  link.ariaCurrent = "true";
  showInList(byId("contents"), link);
}

// Highlight a sentence and show its menu beside it. With null, hide both.
function chooseSentence(sentence) {
  view.spans[chosenSentence]?.classList.remove("chosen");
  chosenSentence = sentence;
  const menu = byId("sentence-menu");
  menu.hidden = sentence === null || startsSegment(sentence);
  if (sentence === null) return;
  const span = view.spans[sentence];
  span.classList.add("chosen");
  const index = segmentIndexOf(sentence);
  byId("move-start").hidden = index === 0;
  byId("move-next").hidden = index === segments.length - 1;
  menu.style.left = "0"; // so that its width is measured with the whole window to spread over
  const box = span.getBoundingClientRect();
  const fitsAbove = box.top - menu.offsetHeight - 4 > readingLine();
  const left = Math.min((span.getClientRects()[0] ?? box).left, document.body.clientWidth - menu.offsetWidth - 8);
  menu.style.top = `${window.scrollY + (fitsAbove ? box.top - menu.offsetHeight - 4 : box.bottom + 4)}px`;
  menu.style.left = `${Math.max(4, left)}px`;
}

// Scroll to a sentence, and play from there if a recording is open.
function goTo(sentence) {
  if (startsSegment(sentence)) byId(`segment-${sentence}`).scrollIntoView();
  else view.spans[sentence].scrollIntoView({ block: "center" });
  view.spans[sentence].focus({ preventScroll: true });
  recording.playFrom(sentence);
}

// Fill in the parts of the page that never change.
function setUp() {
  const size = data.sentences.length;
  const duration = data.times && formatTime(data.times[size]);
  const pages = data.stored.page_starts && plural(data.stored.page_starts.length, "page");
  const facts = [duration, pages, plural(data.words[size], "word"), `model ${data.stored.model.name}`];
  byId("name").textContent = data.name;
  byId("summary").textContent = facts.filter(Boolean).join(" · ");
  byId("axis").firstElementChild.textContent = duration ? "0:00" : "start";
  byId("axis").lastElementChild.textContent = duration || "end";
  for (const noun of document.querySelectorAll(".noun")) noun.textContent = view.noun;
  Object.assign(byId("level"), { max: data.steps.length - 1, disabled: data.steps.length < 2 });
  byId("pick").hidden = !data.times;
  byId("copy").hidden = !data.youtube;
  byId("show-plot").hidden = size === 0;
  const isWide = matchMedia("(min-width: 801px)").matches;
  byId("outline").open = isWide;
  byId("help").open = isWide && data.steps[data.openingStep].firsts.length <= SHORT_CONTENTS;
  byId("other-pages").open = editHistory.past.length === 0;
  const noteBarHeight = () => document.documentElement.style.setProperty("--bar", `${byId("bar").offsetHeight}px`);
  new ResizeObserver(noteBarHeight).observe(byId("bar"));
}

setUp();
draw();
