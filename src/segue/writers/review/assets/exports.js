// What the page exports. This repeats Python's writers, and the tests hold the two equal.

function speakersOf(data, { first, end }) {
  const speakers = data.stored.sentences.speakers ?? [];
  return [...new Set(speakers.slice(first, end))].filter(Boolean);
}

// The offset of a sentence in Python's count of characters, or the length of the text after the last sentence.
function offsetOf(data, sentence) {
  return data.stored.sentences.starts[sentence] ?? data.length;
}

// The page of a PDF, counted from 1, on which this offset lies.
function pageAt(data, offset) {
  const starts = data.stored.page_starts;
  return countWhile(starts.length, (page) => starts[page] <= offset);
}

// List the pages on which a segment lies. Return undefined, which JSON leaves out, if the text has no pages.
function pagesOf(data, { first, end }) {
  if (!data.stored.page_starts) return undefined;
  const firstPage = pageAt(data, offsetOf(data, first));
  const lastPage = pageAt(data, Math.max(offsetOf(data, first), offsetOf(data, end) - 1));
  return Array.from({ length: lastPage - firstPage + 1 }, (_, index) => firstPage + index);
}

function youtubeChapters(data, segments) {
  const line = ({ first, title }, index) => {
    // YouTube refuses a description that holds angle brackets.
    const name = oneLine(title).replaceAll("<", "‹").replaceAll(">", "›") || `Part ${index + 1}`;
    return `${formatTime(index === 0 ? 0 : data.times[first])} ${name}\n`;
  };
  return segments.map(line).join("");
}

// Group the segments' records into sections. The page cannot make up a title, so a section has the title of its first
// segment, unless Python gave a title to a divided section with the same start and end.
function sectionsOf(records, pythonSections) {
  const sections = [];
  for (const [index, { start, end, title, level }] of records.entries()) {
    if (level === 1) sections.push({ start, end, title, subsections: [] });
    sections.at(-1).end = end;
    sections.at(-1).subsections.push(index);
  }
  for (const section of sections) {
    const same = pythonSections.find(({ start, end }) => start === section.start && end === section.end);
    if (same && section.subsections.length > 1) section.title = same.title;
  }
  return sections;
}

function segmentRecord(data, segment) {
  const { first, end } = segment;
  return {
    start: offsetOf(data, first),
    end: offsetOf(data, end),
    text: data.sentences.slice(first, end).join(""),
    title: segment.title,
    confidence: first === 0 ? 1 : data.stored.sentences.confidences[first],
    level: data.levels[first],
    start_time: data.times?.[first] ?? null,
    end_time: data.times?.[end] ?? null,
    speakers: speakersOf(data, segment),
    pages: pagesOf(data, segment),
    summary: segment.summary,
  };
}

// The JSON's `edits` field, or undefined if nothing was edited.
function editMarks({ added, removed, titles }) {
  const renamed = ascending(Object.keys(titles).map(Number));
  return added.length || removed.length || renamed.length ? { added, removed, renamed } : undefined;
}

// The JSON's `chunks` field, or undefined if every segment starts a topic.
function chunkMarks(data, segments) {
  if (!data.chunking) return data.stored.chunks;
  const continuations = segments.filter((segment) => !segment.startsTopic).map((segment) => segment.first);
  return continuations.length ? { continuations, overlap: data.chunking.overlap } : undefined;
}

function segmentationJson(data, state, segments) {
  const records = segments.map((segment) => segmentRecord(data, segment));
  const whole = {
    ...data.stored,
    segments: records,
    sections: sectionsOf(records, data.stored.sections),
    edits: editMarks(state),
    chunks: chunkMarks(data, segments),
  };
  return JSON.stringify(whole) + "\n";
}
