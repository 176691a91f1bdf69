// What the page must repeat of Python's writers and limits. The tests hold the two equal.

function oneLine(text) {
  return text
    .replace(/[^\S\ufeff]+|[\x1c-\x1f\x85]/g, " ")
    .replace(/ +/g, " ")
    .replace(/^ | $/g, "")
    .replace(/[\x00-\x1f\x7f-\x9f]/g, "\ufffd");
}

function clock(time) {
  const seconds = Math.floor(time);
  const minutes = Math.floor(seconds / 60);
  const two = (number) => String(number).padStart(2, "0");
  return `${minutes >= 60 ? `${Math.floor(minutes / 60)}:${two(minutes % 60)}` : minutes}:${two(seconds % 60)}`;
}

function speakersOf(data, { first, end }) {
  return [...new Set((data.stored.sentences.speakers ?? []).slice(first, end))].filter(Boolean);
}

function youtubeChapters(data, segments) {
  const line = ({ first, title }, index) => {
    const name = oneLine(title).replaceAll("<", "‹").replaceAll(">", "›") || `Part ${index + 1}`;
    return `${clock(index ? data.times[first] : 0)} ${name}\n`;
  };
  return segments.map(line).join("");
}

// A divided section keeps the title that Python gave it, while its extent is the same.
function sectionsOf(segments, known) {
  const sections = [];
  segments.forEach(({ start, end, title, level }, index) => {
    if (level === 1) sections.push({ start, end, title, subsections: [] });
    sections.at(-1).end = end;
    sections.at(-1).subsections.push(index);
  });
  for (const section of sections.filter(({ subsections }) => subsections.length > 1)) {
    section.title = known.find(({ start, end }) => start === section.start && end === section.end)?.title ?? section.title;
  }
  return sections;
}

function segmentationJson(data, segments) {
  const { starts, confidences } = data.stored.sentences;
  const fields = (segment, index) => ({
    start: starts[segment.first],
    end: starts[segment.end] ?? data.length,
    text: data.sentences.slice(segment.first, segment.end).join(""),
    title: segment.title,
    confidence: index ? confidences[segment.first] : 1,
    level: data.tiers[segment.first],
    start_time: data.times?.[segment.first] ?? null,
    end_time: data.times?.[segment.end] ?? null,
    speakers: speakersOf(data, segment),
  });
  const listed = segments.map(fields);
  return JSON.stringify({ ...data.stored, segments: listed, sections: sectionsOf(listed, data.stored.sections) }) + "\n";
}

// Each broken rule, as a message and the index of the segment that breaks it, if one does.
function faults(data, segments, level) {
  const found = [];
  const { count } = data.stored.limits;
  if (count && segments.length !== count) found.push({ message: `There are ${segments.length} segments, and the count asked for is ${count}.` });
  for (const pin of data.pins) {
    if (!segments.some(({ first }) => first === pin)) found.push({ message: `No segment starts at the pinned time ${clock(data.times[pin])}.` });
  }
  // Python has already checked the segments that it made, and more exactly than sums can.
  const { firsts } = data.levels[level];
  const checked = new Map(firsts.map((first, index) => [first, firsts[index + 1] ?? data.sentences.length]));
  segments.forEach(({ first, end }, index) => {
    if (data.exact && checked.get(first) === end) return;
    for (const { unit, bound, most, totals, extra } of data.lengths) {
      const size = totals[end] - totals[first] + extra;
      if (most ? size > bound + 1e-6 : size < bound - 1e-6 && segments.length > 1) {
        const side = most ? "over the maximum" : "under the minimum";
        found.push({ index, message: `Segment ${index + 1} has ${+size.toFixed(1)} ${unit}, ${side} of ${bound}.` });
      }
    }
  });
  if (!data.youtube) return found;
  const { fewest, shortest } = data.youtube;
  if (segments.length < fewest) found.push({ message: `YouTube needs at least ${fewest} chapters.` });
  segments.forEach(({ first, end }, index) => {
    if (Math.floor(data.times[end]) - (index ? Math.floor(data.times[first]) : 0) < shortest) {
      found.push({ index, message: `Chapter ${index + 1} is under YouTube's ${shortest} seconds.` });
    }
  });
  return found;
}
