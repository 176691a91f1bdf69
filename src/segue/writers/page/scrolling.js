// Keeps things where they are on the screen while the segments change around them.

// The height in the window below which the text is not covered by the bar.
function readingLine() {
  return byId("bar").getBoundingClientRect().bottom;
}

// Note the first sentence that can be read, and return a function that scrolls it back to where it was.
function rememberReadingPlace(spans) {
  const line = readingLine();
  const isAtTop = window.scrollY === 0;
  const span = isAtTop ? null : spans[countWhile(spans.length, (index) => spans[index].getBoundingClientRect().top < line)];
  const top = span?.getBoundingClientRect().top;
  return () => {
    byId("segments").style.padding = "";
    if (span) window.scrollBy(0, span.getBoundingClientRect().top - top);
  };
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
