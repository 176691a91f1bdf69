// Checks the segments against the user's limits and YouTube's rules.
// Each broken rule gives a `message`. If a single segment breaks it, the rule also gives that segment's `index`, and
// the message goes on from the segment's name.

const ROUNDING = 1e-6;

function brokenRules(data, segments) {
  return [...brokenCountAndPins(data, segments), ...brokenLengths(data, segments), ...brokenYoutubeRules(data, segments)];
}

function brokenCountAndPins(data, segments) {
  const found = [];
  const { count } = data.stored.limits;
  if (count && segments.length !== count) {
    found.push({ message: `There are ${segments.length} segments, and the count asked for is ${count}.` });
  }
  for (const pin of data.pins) {
    if (!segments.some(({ first }) => first === pin)) {
      found.push({ message: `No segment starts at the pinned time ${formatTime(data.times[pin])}.` });
    }
  }
  return found;
}

function brokenLengths(data, segments) {
  const found = [];
  for (const [index, segment] of segments.entries()) {
    // Python has counted its own chunks whole, which is more exact than the sums here.
    if (data.chunking && segment.isAsComputed) continue;
    for (const { unit, bound, isMaximum, totals, extra } of data.lengths) {
      const sum = totals[segment.end] - totals[segment.first] + extra;
      const size = data.chunking && isMaximum ? chunkSize(data, segment)[unit] : sum;
      const isBroken = isMaximum ? size > bound + ROUNDING : size < bound - ROUNDING && segments.length > 1;
      if (!isBroken) continue;
      const side = isMaximum ? "over the maximum" : "under the minimum";
      found.push({ index, message: `has ${Number(size.toFixed(1))} ${unit}, ${side} of ${bound}.` });
    }
  }
  return found;
}

function brokenYoutubeRules(data, segments) {
  if (!data.youtube) return [];
  const { fewest, shortest, mostBytes } = data.youtube;
  const found = [];
  if (segments.length < fewest) found.push({ message: `YouTube needs at least ${fewest} chapters.` });
  for (const [index, { first, end }] of segments.entries()) {
    const start = index === 0 ? 0 : Math.floor(data.times[first]);
    if (Math.floor(data.times[end]) - start < shortest) {
      found.push({ index, message: `is under YouTube's ${shortest} seconds.` });
    }
  }
  const bytes = new TextEncoder().encode(youtubeChapters(data, segments).trimEnd()).length;
  if (bytes > mostBytes) {
    const sizes = `${plural(bytes, "byte")}, and a YouTube description holds ${numberFormat.format(mostBytes)}`;
    found.push({ message: `The list takes ${sizes}. Use fewer chapters or shorter titles.` });
  }
  return found;
}
