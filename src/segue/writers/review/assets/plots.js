// Draws the probability curve and the similarity plot.

const CURVE_WIDTH = 1000; // in the units of the SVG's view box
const SNAP_PIXELS = 5;

function svgElement(name, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  return node;
}

// Find where a sentence lies along the curve: by its time if the text has times, and otherwise by its index.
function curvePosition(data, sentence) {
  const size = data.sentences.length;
  const duration = data.times?.[size];
  return CURVE_WIDTH * (duration ? data.times[sentence] / duration : sentence / size);
}

// Trace the probabilities. Where several sentences fall on one point, the highest is taken, so that no peak is lost.
function curveOutline(data) {
  const heights = new Map();
  for (const [sentence, probability] of data.stored.sentences.probabilities.entries()) {
    const x = Math.round(curvePosition(data, sentence));
    heights.set(x, Math.max(heights.get(x) ?? 0, probability));
  }
  const points = [...heights].map(([x, height]) => `L${x},${(99 - 96 * Math.sqrt(height)).toFixed(1)}`);
  return `M0,99${points.join("")}L${CURVE_WIDTH},99`;
}

function drawCurve(curve, data, segments) {
  const area = curve.querySelector(".area");
  if (!area.hasAttribute("d")) area.setAttribute("d", curveOutline(data));
  const cuts = curve.querySelector(".cuts");
  cuts.replaceChildren();
  for (const { first, isSetByHand, startsTopic, title } of segments.slice(1)) {
    const x = curvePosition(data, first);
    // A cut that the cap made gets a shorter line than one between topics.
    const top = data.chunking && !startsTopic ? 60 : 0;
    const line = svgElement("line", { x1: x, x2: x, y1: top, y2: 100, class: isSetByHand ? "cut edited" : "cut" });
    line.appendChild(svgElement("title", {})).textContent = title;
    cuts.append(line);
  }
}

function highlightOnCurve(curve, data, first, end) {
  const highlight = curve.querySelector(".here");
  highlight.setAttribute("x", curvePosition(data, first));
  highlight.setAttribute("width", curvePosition(data, end) - curvePosition(data, first));
}

// Find the sentence under a click on the curve. A click within a few pixels of a cut means that cut.
function sentenceOnCurve(curve, data, segments, clientX) {
  const box = curve.getBoundingClientRect();
  const distance = (sentence) => Math.abs(box.left + (box.width * curvePosition(data, sentence)) / CURVE_WIDTH - clientX);
  const nearest = (sentences) => sentences.reduce((best, other) => (distance(other) < distance(best) ? other : best));
  const cut = nearest(segments.map(({ first }) => first));
  return distance(cut) <= SNAP_PIXELS ? cut : nearest([...data.sentences.keys()]);
}

function drawSimilarityPlot(canvas, data, segments) {
  const cells = atob(data.similarity); // a square of bytes, row by row
  const size = Math.round(Math.sqrt(cells.length));
  const colour = (name) => getComputedStyle(canvas).getPropertyValue(name);
  const edge = (cell) => Math.round((cell * canvas.width) / size);
  const context = canvas.getContext("2d");
  context.clearRect(0, 0, canvas.width, canvas.height);
  context.fillStyle = colour("--accent");
  for (let row = 0; row < size; row++) {
    for (let column = 0; column < size; column++) {
      context.globalAlpha = cells.charCodeAt(row * size + column) / 255;
      context.fillRect(edge(column), edge(row), edge(column + 1) - edge(column), edge(row + 1) - edge(row));
    }
  }
  context.globalAlpha = 1;
  context.strokeStyle = colour("--edit");
  context.lineWidth = 2.5;
  const scale = canvas.width / data.sentences.length;
  for (const { first, end } of segments) {
    context.strokeRect(first * scale, first * scale, (end - first) * scale, (end - first) * scale);
  }
}
