// Joins the review page's controls to its state and its view.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const edits = new Edits(data);
const view = new View(data);
let segments = [];
let chosen = null; // the sentence that the keyboard and the split button act on
let typing = null; // the title field whose keystrokes count as one edit
let sliding = false;

function fill(node, children) {
  node.replaceChildren();
  for (const child of children) node.append(child);
}

function drawOutline() {
  segments = edits.segments();
  const found = faults(data, segments, edits.state.level);
  const messages = found.slice(0, 3).map(({ message }) => message);
  if (found.length > 3) messages.push(`And ${found.length - 3} more.`);
  if (edits.unsaved) messages.push("This browser cannot keep your edits: download the JSON before you leave.");
  if (byId("warnings").textContent !== messages.join(" ")) byId("warnings").textContent = messages.join(" ");
  byId("count").textContent = plural(segments.length, data.noun);
  Object.assign(byId("level"), { value: edits.state.level, ariaValueText: byId("count").textContent });
  byId("undo").disabled = !edits.past.length;
  byId("redo").disabled = !edits.future.length;
  fill(byId("contents"), segments.map((segment, index) => view.entry(segment, index)));
  drawCurve(byId("curve"), data, segments);
  return new Set(found.map(({ index }) => index));
}

// `focus` lists ids, of which the first that can take the focus does.
function draw(...focus) {
  const { scrollY } = window;
  const active = document.activeElement.id;
  const faulty = drawOutline();
  fill(byId("segments"), segments.map((segment, index) => view.section(segment, index, segments, faulty.has(index))));
  window.scrollTo(0, scrollY);
  typing = null;
  choose(null);
  [...focus, active].map(byId).find((node) => node && !node.disabled)?.focus({ preventScroll: !focus.length });
  markPlace();
}

function say(message) {
  byId("status").textContent = message;
  clearTimeout(say.timer);
  say.timer = setTimeout(() => (byId("status").textContent = ""), 3000);
}

function markPlace() {
  const line = byId("bar").getBoundingClientRect().bottom + 40;
  const sections = [...byId("segments").children];
  const index = Math.max(0, sections.findLastIndex((section) => section.getBoundingClientRect().top <= line));
  if (!segments[index]) return;
  byId("contents").querySelector("[aria-current]")?.removeAttribute("aria-current");
  byId("contents").children[index].firstChild.setAttribute("aria-current", "true");
  const [left, right] = [segments[index].first, segments[index].end].map((sentence) => curvePlace(data, sentence));
  byId("curve").firstChild.setAttribute("x", left);
  byId("curve").firstChild.setAttribute("width", right - left);
}

const isFirst = (sentence) => segments.some(({ first }) => first === sentence);

function choose(sentence) {
  view.spans[chosen]?.classList.remove("chosen");
  chosen = sentence;
  const button = byId("split");
  button.hidden = sentence === null || isFirst(sentence);
  if (sentence === null) return;
  view.spans[sentence].classList.add("chosen");
  const box = view.spans[sentence].getClientRects()[0] ?? view.spans[sentence].getBoundingClientRect();
  button.style.top = `${box.top + window.scrollY}px`;
  button.style.left = `${Math.max(4, Math.min(box.left, document.body.clientWidth - button.offsetWidth - 8))}px`;
}

function jump(sentence) {
  if (isFirst(sentence)) byId(`segment-${sentence}`).scrollIntoView();
  else view.spans[sentence].scrollIntoView({ block: "center" });
  view.spans[sentence].focus({ preventScroll: true });
}

function play(sentence) {
  const player = byId("player");
  if (!player.src) return false;
  player.currentTime = data.times[sentence];
  player.play().catch(() => {}); // a file that cannot play is reported by the error event
  return true;
}

function toggle(sentence) {
  if (sentence === 0) return;
  const removing = isFirst(sentence);
  if (removing) edits.remove(sentence);
  else edits.add(sentence);
  draw(`s${sentence}`);
  say(removing ? "Boundary removed" : "Boundary added");
}

const segmentOf = (node) => segments[node.closest("section")?.dataset.index];
const sentenceOf = (node) => (node.matches(".sentence") ? Number(node.id.slice(1)) : null);

byId("segments").addEventListener("click", ({ target }) => {
  const segment = segmentOf(target);
  const { action } = target.dataset;
  if (action === "merge") toggle(segment.first);
  else if (action === "earlier" || action === "later") {
    const to = segment.first + (action === "later" ? 1 : -1);
    edits.move(segment, to);
    draw(`${action}-${to}`, `merge-${to}`);
  } else if (action === "play") play(segment.first) || say("Open the audio or video file first.");
  else if (segment && !target.matches("input") && getSelection().isCollapsed) play(sentenceOf(target) ?? segment.first);
});
byId("segments").addEventListener("focusin", ({ target }) => {
  typing = null;
  choose(sentenceOf(target));
});
byId("segments").addEventListener("input", ({ target }) => {
  edits.rename(segmentOf(target).first, target.value, typing !== target);
  typing = target;
  const before = segments.length;
  drawOutline();
  if (segments.length !== before) draw(); // an emptied title no longer holds its boundary in place
});
byId("segments").addEventListener("change", ({ target }) => {
  if (target.isConnected) target.value = oneLine(segmentOf(target).title);
});
byId("segments").addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const sentence = sentenceOf(target);
  const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[key];
  if (target.matches("input") && key === "Enter") target.closest("section").querySelector(".text").focus();
  else if (target.matches(".text") && (step || key === "Enter")) view.spans[segmentOf(target).first].focus();
  else if (sentence !== null && step) view.spans[sentence + step]?.focus();
  else if (sentence !== null && key === "Enter") toggle(sentence);
  else if (sentence !== null && key === "Escape") choose(null);
  else return;
  event.preventDefault();
});
byId("split").addEventListener("click", () => toggle(chosen));

function act(name) {
  edits[name]();
  draw();
}
for (const name of ["undo", "redo", "reset"]) byId(name).addEventListener("click", () => act(name));
document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
  event.preventDefault();
  act(key === "y" || event.shiftKey ? "redo" : "undo");
});

byId("level").addEventListener("input", ({ target }) => {
  edits.change({ level: Number(target.value) }, !sliding); // one drag is one edit
  sliding = true;
  draw();
});
byId("level").addEventListener("change", () => (sliding = false));
byId("curve").addEventListener("click", ({ clientX }) => {
  if (segments.length) jump(sentenceAt(byId("curve"), data, segments, clientX));
});

const canvas = byId("plot").querySelector("canvas");
byId("show-plot").addEventListener("click", () => {
  byId("plot").showModal();
  drawDotPlot(canvas, data, segments);
});
canvas.addEventListener("click", ({ offsetY }) => {
  const sentence = Math.floor((offsetY / canvas.offsetHeight) * data.sentences.length);
  byId("plot").close();
  jump(Math.max(0, Math.min(sentence, data.sentences.length - 1)));
});

byId("media").addEventListener("change", ({ target: { files: [file] } }) => {
  if (!file) return;
  const player = byId("player");
  URL.revokeObjectURL(player.src);
  Object.assign(player, { src: URL.createObjectURL(file), hidden: false });
  player.classList.toggle("audio", !file.type.startsWith("video"));
  say("Click a segment or a sentence to play from there.");
});
byId("player").addEventListener("error", () => say("This browser cannot play that file. Try MP3, M4A, MP4 or WebM."));

byId("copy").addEventListener("click", async () => {
  const chapters = youtubeChapters(data, segments);
  try {
    await navigator.clipboard.writeText(chapters);
    say("Chapters copied");
  } catch {
    const box = Object.assign(byId("manual").querySelector("textarea"), { value: chapters });
    byId("manual").showModal();
    box.select();
  }
});
byId("download").addEventListener("click", () => {
  const href = URL.createObjectURL(new Blob([segmentationJson(data, segments)], { type: "application/json" }));
  element("a", { href, download: `${data.name.replace(/\.[^.]*$/, "")}.segue.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
});

const size = data.sentences.length;
const length = data.times && clock(data.times[size]);
byId("name").textContent = data.name;
byId("summary").textContent = [length, plural(data.words[size], "word"), `model ${data.stored.model.name}`].filter(Boolean).join(" · ");
[length ? "0:00" : "start", "Probability of a topic change (square-root scale)", length || "end"].forEach(
  (label, index) => (byId("axis").children[index].textContent = label),
);
Object.assign(byId("level"), { max: data.levels.length - 1, disabled: data.levels.length < 2 });
byId("pick").hidden = !data.times;
byId("copy").hidden = !data.youtube;
byId("show-plot").hidden = !size;
document.querySelector("nav details").open = matchMedia("(min-width: 801px)").matches;
new ResizeObserver(() => document.documentElement.style.setProperty("--bar", `${byId("bar").offsetHeight}px`)).observe(byId("bar"));
window.addEventListener("scroll", markPlace, { passive: true });
window.addEventListener("resize", () => choose(chosen));
draw();
