// The probability curve and the similarity dot plot.

const CURVE_WIDTH = 1000;

function svg(name, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  return node;
}

// The curve runs by time where there are times, and otherwise by sentence.
function curvePlace(data, sentence) {
  const last = data.sentences.length;
  return CURVE_WIDTH * (data.times?.[last] ? data.times[sentence] / data.times[last] : sentence / last);
}

function drawCurve(node, data, segments) {
  // One point for each step of the width at most: the highest there, so that no peak is lost.
  const heights = new Map();
  data.stored.sentences.probabilities.forEach((probability, sentence) => {
    const x = Math.round(curvePlace(data, sentence));
    heights.set(x, Math.max(heights.get(x) ?? 0, probability));
  });
  const points = [...heights].map(([x, height]) => `L${x},${(99 - 96 * Math.sqrt(height)).toFixed(1)}`);
  const cuts = segments.slice(1).map(({ first, edited, title }) => {
    const x = curvePlace(data, first);
    const line = svg("line", { x1: x, x2: x, y1: 0, y2: 100, class: edited ? "cut edited" : "cut" });
    line.appendChild(svg("title", {})).textContent = title;
    return line;
  });
  node.replaceChildren(
    svg("rect", { class: "here", height: 100 }),
    svg("path", { class: "area", d: `M0,99${points.join("")}L${CURVE_WIDTH},99` }),
  );
  for (const line of cuts) node.append(line);
}

// The sentence under a click on the curve. Within a few pixels of a cut, that cut's.
function sentenceAt(node, data, segments, clientX) {
  const box = node.getBoundingClientRect();
  const pixels = (sentence) => Math.abs(box.left + (box.width * curvePlace(data, sentence)) / CURVE_WIDTH - clientX);
  const nearest = (sentences) => sentences.reduce((a, b) => (pixels(b) < pixels(a) ? b : a));
  const cut = nearest(segments.map(({ first }) => first));
  return pixels(cut) <= 5 ? cut : nearest([...data.sentences.keys()]);
}

function drawDotPlot(canvas, data, segments) {
  const cells = atob(data.similarity);
  const size = Math.round(Math.sqrt(cells.length));
  const colour = (name) => getComputedStyle(canvas).getPropertyValue(name);
  const context = canvas.getContext("2d");
  const edge = (cell) => Math.round((cell * canvas.width) / size);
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
