// Suggests a title for a segment that the user starts.
//
// The page cannot run Segue's titler, but it has that titler's work for every step of the slider. So the new segment
// takes the title of the most similar segment of any step, or failing that the phrase that is most its own.

const WORD = /[\p{L}\p{M}\p{N}]+(?:['’-][\p{L}\p{M}\p{N}]+)*/gu;
const SAME_TEXT_SHARE = 0.6; // two segments that share this much of their words can have one title
const LONGEST_PHRASE = 3; // words

const wordsOf = (text) => text.toLowerCase().match(WORD) ?? [];

// `taken` lists the titles that are on show.
function titleForNewSegment(data, first, end, taken) {
  const used = new Set(taken.map((title) => title.toLowerCase()));
  const isFree = (title) => title !== "" && !used.has(title.toLowerCase());
  return (
    borrowedTitles(data, first, end).find(isFree) ??
    typicalPhrases(data, first, end).find(isFree) ??
    openingWords(data.sentences[first])
  );
}

// List the titles of the segments that overlap this one, from the most similar. A title whose segment lies mostly
// elsewhere counts only if all its words are used here.
function borrowedTitles({ steps, sentences, words }, first, end) {
  const spoken = new Set(wordsOf(sentences.slice(first, end).join("")));
  const found = [];
  for (const { firsts, titles } of steps) {
    for (const [position, otherFirst] of firsts.entries()) {
      const otherEnd = firsts[position + 1] ?? sentences.length;
      if (otherEnd <= first || otherFirst >= end) continue;
      const shared = words[Math.min(end, otherEnd)] - words[Math.max(first, otherFirst)];
      const share = shared / (words[Math.max(end, otherEnd)] - words[Math.min(first, otherFirst)]);
      const title = titles[position];
      if (share >= SAME_TEXT_SHARE || wordsOf(title).every((word) => spoken.has(word))) found.push({ title, share });
    }
  }
  return found.sort((a, b) => b.share - a.share).map(({ title }) => title);
}

// List the runs of content words in these sentences, from the most typical: frequent here, and rare elsewhere.
function typicalPhrases({ sentences, stopWords }, first, end) {
  const tally = (texts) => {
    const counts = new Map();
    for (const word of texts.flatMap(wordsOf)) counts.set(word, (counts.get(word) ?? 0) + 1);
    return counts;
  };
  const own = sentences.slice(first, end);
  const [here, everywhere, stop] = [tally(own), tally(sentences), new Set(stopWords)];
  const weight = (word) => (here.get(word) ?? 0) * Math.log(1 + sentences.length / (everywhere.get(word) ?? 1));
  const masked = (word) => (stop.has(word.toLowerCase().split(/['’]/)[0]) ? "|" : word);
  return own
    .flatMap((sentence) => sentence.replace(WORD, masked).split(/[^\p{L}\p{M}\p{N}'’ -]/u))
    .map((run) => (run.match(WORD) ?? []).slice(-LONGEST_PHRASE).join(" "))
    .filter((phrase) => /\p{L}/u.test(phrase))
    .map((phrase) => ({ phrase, score: wordsOf(phrase).reduce((sum, word) => sum + weight(word), 0) }))
    .sort((a, b) => b.score - a.score)
    .map(({ phrase }) => openingWords(phrase).replace(/^./u, (letter) => letter.toUpperCase()));
}
