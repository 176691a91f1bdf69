// The line of facts under each segment's title.

const CUT_REASONS = { heading: "cut at a heading", topic: "cut at a topic change", cap: "cut by the cap" };

// Measure a chunk as it will be embedded. For a chunk that was edited, this is an estimate from its sentences' sizes
// and its prefix. It leaves out the overlap, which the chunker shortens to fit.
function chunkSize(data, { first, end, chunk, isAsComputed }) {
  if (isAsComputed) return chunk;
  const { tokenTotals, specialTokens } = data.chunking;
  const prefix = nearestPrefix(data, first);
  return {
    tokens: tokenTotals[end] - tokenTotals[first] + specialTokens + prefix.tokens,
    characters: offsetOf(data, end) - offsetOf(data, first) + [...prefix.text].length,
  };
}

// The prefix that a chunk would get if it started at this sentence, under the topics that the page opened with.
function nearestPrefix(data, sentence) {
  const { prefixes } = data.chunking;
  const offset = offsetOf(data, sentence);
  return prefixes[countWhile(prefixes.length, (index) => prefixes[index].start <= offset) - 1];
}

// How full a chunk is, as a fraction of the tighter cap.
function chunkFullness(data, segment) {
  const { tokens, characters } = chunkSize(data, segment);
  const { maxTokens, maxCharacters } = data.chunking;
  return Math.max(tokens / (maxTokens ?? Infinity), characters / (maxCharacters ?? Infinity));
}

function chunkFacts(data, segment) {
  const { tokens, characters } = chunkSize(data, segment);
  const { maxTokens, maxCharacters } = data.chunking;
  const about = segment.isAsComputed ? "" : "about ";
  const facts = [maxTokens ? `${about}${tokens} of ${maxTokens} tokens` : about + plural(tokens, "token")];
  if (maxCharacters) facts.push(`${about}${characters} of ${maxCharacters} characters`);
  if (segment.isSetByHand) facts.push("cut by hand");
  else if (segment.first > 0) facts.push(CUT_REASONS[segment.chunk?.cut] ?? "cut by hand");
  return facts;
}

function segmentFacts(data, { first, end, isSetByHand }) {
  const facts = [];
  if (data.times) facts.push(`lasts ${formatTime(data.times[end] - data.times[first])}`);
  facts.push(plural(data.words[end] - data.words[first], "word"));
  if (isSetByHand) facts.push("boundary set by hand");
  else if (first > 0) facts.push(`confidence ${Math.round(100 * data.stored.sentences.confidences[first])}%`);
  return facts;
}

function factsLine(data, segment) {
  const facts = data.chunking ? chunkFacts(data, segment) : segmentFacts(data, segment);
  const pages = pagesOf(data, segment);
  if (pages) facts.push(pages.length === 1 ? `page ${pages[0]}` : `pages ${pages[0]}–${pages.at(-1)}`);
  const speakers = speakersOf(data, segment);
  if (speakers.length) facts.push(speakers.join(", "));
  return facts.join(" · ");
}
