// Keeps things where they are on the screen while the segments change around them.

// The height in the window below which the text is not covered by the bar.
function readingLine() {
  return byId("bar").getBoundingClientRect().bottom;
}

// The sentence that is being read, its height in the window, and how far the window was then scrolled.
let readingPlace = null;

// Note the first sentence that can be read. Until the user scrolls it remains the same one, so that it does not drift
// over many steps of the slider.
function noteReadingPlace(spans) {
  if (readingPlace?.scrollY === window.scrollY) return;
  const line = readingLine();
  const span = spans[countWhile(spans.length, (index) => spans[index].getBoundingClientRect().top < line)];
  readingPlace = span && window.scrollY > 0 ? { span, top: span.getBoundingClientRect().top } : null;
}

function restoreReadingPlace() {
  if (!readingPlace) {
    byId("segments").style.padding = "";
    return;
  }
  placeAt(readingPlace.span, readingPlace.top);
  readingPlace.scrollY = window.scrollY;
}

// Scroll a list, and not the window, so that this item can be seen with some of its neighbours.
function showInList(list, item) {
  const [frame, box] = [list.getBoundingClientRect(), item.getBoundingClientRect()];
  const margin = Math.min(2 * box.height, frame.height / 4);
  if (box.top < frame.top + margin || box.bottom > frame.bottom - margin) {
    list.scrollTop += box.top - frame.top - (frame.height - box.height) / 2;
  }
}

// Keep a control under the pointer, rather than the text where it was.
function keepControlAt(control, top) {
  placeAt(control, top);
  readingPlace = null;
}

// Bring `node` to the height `top` in the window. Near the start or the end of the page, scrolling cannot go far
// enough, so the text is padded until the next change.
function placeAt(node, top) {
  const { style } = byId("segments");
  const distance = () => node.getBoundingClientRect().top - top;
  style.padding = "";
  window.scrollBy(0, distance());
  const rest = distance();
  if (rest < -1) style.paddingTop = `${-rest}px`;
  if (rest > 1) {
    style.paddingBottom = `${rest + window.innerHeight}px`;
    window.scrollBy(0, distance());
  }
}
