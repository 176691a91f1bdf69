// Connects the review page's mouse and keyboard actions to the edits that they make.

const ARROW_STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

const listen = (id, type, handler) => byId(id).addEventListener(type, handler);
const indexOfCard = (node) => Number(node.closest("section").dataset.index);
const sentenceOf = (node) => (node.matches(".sentence") ? Number(node.id.slice(1)) : null);

function focusSentence(sentence) {
  view.spans[sentence].focus({ preventScroll: true });
  chooseSentence(null);
}

function focusTitle(first) {
  const field = byId(`title-${first}`);
  field.focus({ preventScroll: true });
  field.select();
  field.scrollIntoView({ block: "nearest" });
}

function focusTextUnder(field) {
  field.closest("section").querySelector(".text").focus({ preventScroll: true });
}

function toggleBoundary(sentence) {
  if (sentence === 0) return;
  const isRemoval = startsSegment(sentence);
  if (isRemoval) editor.remove(sentence);
  else editor.add(sentence);
  draw();
  if (isRemoval) focusSentence(sentence);
  else focusTitle(sentence);
  say(isRemoval ? "Boundary removed" : "Boundary added. Type a title, or press Enter to keep this one.");
}

function cancelTyping(field) {
  editHistory.cancelGesture();
  typingField = null;
  draw();
  focusTextUnder(field);
}

// Move a boundary with one of its buttons. The button stays under the pointer, so that it can be clicked again.
function moveByButton(button, index) {
  const { action } = button.dataset;
  const to = view.destination(segments, index, MOVES[action]);
  if (to === null) return;
  const { top } = button.getBoundingClientRect();
  editor.move(segments[index], to);
  draw();
  const movedButton = byId(`${action}-${to}`);
  keepControlAt(movedButton, top);
  movedButton.focus({ preventScroll: true });
}

function moveToChosenSentence(segment) {
  const to = chosenSentence;
  editor.move(segment, to);
  draw();
  focusSentence(to);
  say("Boundary moved");
}

function undoOrRedo(direction) {
  const action = direction === "undo" ? editHistory.undo() : editHistory.redo();
  typingField = null;
  draw();
  if (action === null) say(`There is nothing to ${direction}.`);
  else say(`${direction === "undo" ? "Undid" : "Redid"} ${action}`);
}

// The segments

listen("segments", "click", ({ target }) => {
  if (!target.closest("section") || target.matches("input")) return;
  const index = indexOfCard(target);
  const { first } = segments[index];
  const { action } = target.dataset;
  if (action === "merge") toggleBoundary(first);
  else if (action in MOVES) moveByButton(target, index);
  else if (action === "play") {
    if (!recording.playFrom(first)) say("Open the audio or video file first.");
  } else if (getSelection().isCollapsed) {
    chooseSentence(sentenceOf(target));
    recording.playFrom(sentenceOf(target) ?? first);
  }
});
listen("segments", "focusin", ({ target }) => chooseSentence(sentenceOf(target)));
listen("segments", "input", ({ target }) => {
  typingField = target;
  editor.rename(segments[indexOfCard(target)].first, target.value);
  draw();
});
listen("segments", "focusout", ({ target }) => {
  if (target !== typingField) return;
  typingField = null;
  editHistory.endGesture();
  // A title that was left empty shows the suggested one again.
  target.value = target.placeholder;
});
listen("segments", "keydown", (event) => {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const sentence = sentenceOf(target);
  const step = ARROW_STEPS[key];
  if (target.matches("input") && key === "Enter") focusTextUnder(target);
  else if (target.matches("input") && key === "Escape") cancelTyping(target);
  else if (target.matches(".text") && (step || key === "Enter")) view.spans[segments[indexOfCard(target)].first].focus();
  else if (sentence !== null && step) view.spans[sentence + step]?.focus();
  else if (sentence !== null && key === "Enter") toggleBoundary(sentence);
  else if (key === "Escape" && !byId("sentence-menu").hidden) chooseSentence(null);
  else if (key === "Escape") goToBar(target);
  else return;
  event.preventDefault();
});

// The bar is hundreds of tab stops away from the end of a long text, so Escape goes to it and back.

let leftForBar = null; // the control that had the focus

function goToBar(from) {
  leftForBar = from;
  chooseSentence(null);
  byId(data.youtube ? "copy" : "download").focus({ preventScroll: true });
}

listen("bar", "keydown", ({ key }) => {
  if (key === "Escape") leftForBar?.focus({ preventScroll: true });
});

// The menu of the chosen sentence

listen("split", "click", () => toggleBoundary(chosenSentence));
listen("move-start", "click", () => moveToChosenSentence(segments[segmentIndexOf(chosenSentence)]));
listen("move-next", "click", () => moveToChosenSentence(segments[segmentIndexOf(chosenSentence) + 1]));
document.addEventListener("pointerdown", ({ target }) => {
  if (!target.closest(".sentence, #sentence-menu")) chooseSentence(null);
});

// The history

listen("undo", "click", () => undoOrRedo("undo"));
listen("redo", "click", () => undoOrRedo("redo"));
listen("reset", "click", () => {
  editor.discardAll();
  draw();
  say("The page is as it first opened. Undo brings your edits back.");
});
listen("offers", "click", ({ target }) => {
  if (!target.matches("button")) return;
  editor.applyOtherPage(offers[target.value].edits);
  draw();
  byId("undo").focus();
  say("Edits applied. Undo takes them back.");
});
document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey)) return;
  const key = event.key?.toLowerCase();
  if (key === "s") byId("download").click();
  else if (key === "z" || key === "y") undoOrRedo(key === "y" || event.shiftKey ? "redo" : "undo");
  else return;
  event.preventDefault();
});

// Some browsers send no storage events between pages that were opened from files, so also look on coming back.
for (const type of ["storage", "focus", "pageshow"]) {
  window.addEventListener(type, () => {
    if (!editHistory.refresh()) return;
    typingField = null;
    draw();
  });
}

// The slider, the links and the plots

listen("level", "input", ({ target }) => {
  editor.slideTo(Number(target.value));
  draw();
});
// A drag that ends where it began sends no change event.
for (const type of ["change", "pointerup", "pointercancel", "blur"]) listen("level", type, () => editHistory.endGesture());

for (const id of ["contents", "warnings"]) {
  listen(id, "click", (event) => {
    const link = event.target.closest("a");
    if (!link) return;
    event.preventDefault();
    goTo(Number(link.dataset.sentence));
  });
}
listen("curve", "click", ({ clientX }) => {
  if (segments.length) goTo(sentenceOnCurve(byId("curve"), data, segments, clientX));
});
listen("show-plot", "click", () => {
  byId("plot").showModal();
  drawSimilarityPlot(byId("similarity"), data, segments);
});
listen("similarity", "click", ({ target, offsetY }) => {
  const sentence = Math.floor((offsetY / target.offsetHeight) * data.sentences.length);
  byId("plot").close();
  goTo(Math.max(0, Math.min(sentence, data.sentences.length - 1)));
});
window.addEventListener("scroll", markCurrentSegment, { passive: true });
window.addEventListener("resize", () => {
  readingPlace = null;
  chooseSentence(chosenSentence);
});

// Exporting

listen("copy", "click", async () => {
  if (editHistory.refresh()) draw();
  const chapters = youtubeChapters(data, segments);
  try {
    await navigator.clipboard.writeText(chapters);
    say("Chapters copied");
  } catch {
    // The browser refused the clipboard, so the user copies the chapters from a box.
    const box = byId("manual").querySelector("textarea");
    box.value = chapters;
    byId("manual").showModal();
    box.select();
  }
});
listen("download", "click", () => {
  if (editHistory.refresh()) draw();
  const json = segmentationJson(data, editHistory.state, segments);
  const href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
  const stem = data.name.replace(/\.[^.]*$/, "");
  element("a", { href, download: `${stem}.segue.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});
