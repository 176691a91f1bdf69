// What the page shows: one step of the slider, with the user's edits laid over it. Nothing here draws or stores.
//
// A place in the text is always the index of a sentence, because Python and JavaScript count characters differently.
// A state is never changed once it is made. It has these fields:
//   step      the position of the slider
//   added     boundaries that were set by hand, which stay at every step
//   removed   boundaries that were removed by hand, which stay away at every step
//   titles    titles that were written by hand, by first sentence; their boundaries stay at every step too
//   moved     for each boundary that was moved or added, Segue's title for it and whether it starts a topic
//   accepted  the model's cuts that were on show when an edit was made near them; see `firsts`

const CLEARANCE_SECONDS = 30;
const CLEARANCE_WORDS = 60;

class Segmenting {
  constructor(data) {
    this.data = data;
    this.size = data.sentences.length;
    // For each step, the position of each segment in that step's lists, by its first sentence.
    this.positions = data.steps.map((step) => new Map(step.firsts.map((first, position) => [first, position])));
    this.distances = this.leastDistances();
  }

  // List the measures in which a cut of the model's must keep its distance from an edit.
  leastDistances() {
    const { times, words, steps, openingStep, lengths, youtube } = this.data;
    const totals = times ?? words;
    const meanLength = (totals.at(-1) - totals[0]) / Math.max(1, steps[openingStep].firsts.length);
    const usual = Math.min(times ? CLEARANCE_SECONDS : CLEARANCE_WORDS, meanLength / 2);
    const minimums = lengths.filter((limit) => !limit.isMaximum);
    return [{ totals, bound: Math.max(usual, youtube?.shortest ?? 0) }, ...minimums];
  }

  // The state in which the page opens, with the edits that came with its file.
  opening() {
    const { steps, openingStep, edits } = this.data;
    return this.showing({ step: openingStep, ...edits, moved: {}, accepted: [] }, steps[openingStep].firsts);
  }

  // List each segment's first sentence. A cut of the model's is left out if it lies close to a place that was edited,
  // unless the user saw it there and let it stay.
  firsts(state) {
    if (!this.size) return [];
    const held = [...state.added, ...Object.keys(state.titles).map(Number)].filter((sentence) => sentence > 0);
    const edited = [...held, ...state.removed];
    const [removed, accepted] = [new Set(state.removed), new Set(state.accepted)];
    const isClose = (a, b) => this.distances.some(({ totals, bound }) => Math.abs(totals[a] - totals[b]) < bound);
    const isShown = (cut) => accepted.has(cut) || !edited.some((place) => isClose(cut, place));
    const cuts = this.data.steps[state.step].firsts.filter((cut) => !removed.has(cut) && isShown(cut));
    return ascending(new Set([0, ...cuts, ...held]));
  }

  // Adjust a state so that its segments start at exactly the `wanted` sentences. Every edit ends with this, so that
  // none makes another boundary appear or vanish as a side effect.
  showing(state, wanted) {
    const isWanted = new Set(wanted);
    const onlyWanted = (object) => Object.fromEntries(Object.entries(object).filter(([key]) => isWanted.has(+key)));
    const next = {
      ...state,
      added: ascending(new Set(state.added.filter((sentence) => isWanted.has(sentence)))),
      removed: ascending(new Set(state.removed.filter((sentence) => !isWanted.has(sentence)))),
      titles: onlyWanted(state.titles),
      moved: onlyWanted(state.moved),
    };
    // Each correction is itself an edit, which may hide another cut, so repeat until nothing is left to correct.
    for (;;) {
      const shown = new Set(this.firsts(next));
      const missing = wanted.filter((sentence) => !shown.has(sentence));
      const unwanted = [...shown].filter((sentence) => !isWanted.has(sentence));
      if (!missing.length && !unwanted.length) return next;
      const isCut = (sentence) => this.positions[next.step].has(sentence);
      next.accepted = ascending([...next.accepted, ...missing.filter(isCut)]);
      next.added = ascending([...next.added, ...missing.filter((sentence) => !isCut(sentence))]);
      next.removed = ascending([...next.removed, ...unwanted]);
    }
  }

  // Lay the edits of `other` over those of `state`, at the same step of the slider.
  merged(state, other) {
    const wanted = new Set([...this.firsts(state), ...other.added, ...Object.keys(other.titles).map(Number)]);
    for (const sentence of other.removed) {
      if (sentence > 0) wanted.delete(sentence);
    }
    const together = {
      ...state,
      added: [...state.added, ...other.added],
      removed: [...state.removed, ...other.removed],
      titles: { ...state.titles, ...other.titles },
      moved: { ...state.moved, ...other.moved },
    };
    return this.showing(together, [...wanted]);
  }

  // Find what Python says about a segment that starts at this sentence: at the present step if possible, else at the
  // opening step, else at any. Return null if no step has such a segment.
  lookUp(first, presentStep) {
    const candidates = [presentStep, this.data.openingStep, ...this.data.steps.keys()];
    const found = candidates.find((step) => this.positions[step].has(first));
    if (found === undefined) return null;
    const { firsts, titles, chunks } = this.data.steps[found];
    const position = this.positions[found].get(first);
    return { title: titles[position], end: firsts[position + 1] ?? this.size, chunk: chunks?.[position] };
  }

  segments(state) {
    const firsts = this.firsts(state);
    const added = new Set(state.added);
    const segments = [];
    for (const [index, first] of firsts.entries()) {
      const end = firsts[index + 1] ?? this.size;
      const known = this.lookUp(first, state.step);
      // A chunk that was started by hand belongs to the same topic as the chunk before it.
      const suggestion = this.data.chunking ? segments.at(-1)?.title : openingWords(this.data.sentences[first]);
      const ownTitle = state.moved[first]?.title ?? known?.title ?? suggestion;
      segments.push({
        first,
        end,
        title: state.titles[first] ?? ownTitle,
        ownTitle, // Segue's title, which one written by hand hides
        summary: this.summaryOf(first, end),
        isSetByHand: added.has(first),
        startsTopic: state.moved[first]?.startsTopic ?? (known !== null && known.chunk?.cut !== "cap"),
        chunk: known?.chunk, // what Python found for a chunk that starts here, if there is one
        isAsComputed: known?.end === end, // whether that chunk or segment also ends here
      });
    }
    return segments;
  }

  // A summary stays with a segment while that is mostly the same text as it was written for.
  summaryOf(first, end) {
    const { summaries, words } = this.data;
    const isMostlyTheSame = (summary) => {
      const shared = words[Math.min(end, summary.end)] - words[Math.max(first, summary.first)];
      const covered = words[Math.max(end, summary.end)] - words[Math.min(first, summary.first)];
      return 2 * shared > covered || (summary.first === first && summary.end === end);
    };
    return summaries.find(isMostlyTheSame)?.text;
  }
}
