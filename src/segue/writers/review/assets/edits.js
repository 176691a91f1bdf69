// The edits that a user can make. Each is one step of the undo history, with words that say what it was.

class Editor {
  constructor(data, segmenting, editHistory) {
    this.data = data;
    this.segmenting = segmenting;
    this.history = editHistory;
  }

  placeName(sentence) {
    return this.data.times ? formatTime(this.data.times[sentence]) : `sentence ${sentence + 1}`;
  }

  withBoundary(state, sentence) {
    const firsts = this.segmenting.firsts(state);
    return this.segmenting.showing({ ...state, added: [...state.added, sentence] }, [...firsts, sentence]);
  }

  withoutBoundary(state, sentence) {
    const firsts = this.segmenting.firsts(state).filter((first) => first !== sentence);
    // A boundary that no step has was only ever the user's own, so nothing need keep it away.
    const isCut = this.segmenting.lookUp(sentence, state.step) !== null;
    return this.segmenting.showing(isCut ? { ...state, removed: [...state.removed, sentence] } : state, firsts);
  }

  add(sentence) {
    const action = `adding the boundary at ${this.placeName(sentence)}`;
    this.history.change(action, (state) => this.withNewTitle(this.withBoundary(state, sentence), sentence));
  }

  // Title a new segment, unless it has the title that Python gave to this start. A chunk has its topic's title.
  withNewTitle(state, sentence) {
    if (this.data.chunking) return state;
    const segments = this.segmenting.segments(state);
    const { end, title } = segments.find(({ first }) => first === sentence);
    const taken = segments.filter(({ first }) => first !== sentence).map((segment) => segment.title);
    if (this.segmenting.lookUp(sentence, state.step) && !taken.includes(title)) return state;
    const placed = { title: titleForNewSegment(this.data, sentence, end, taken), startsTopic: true };
    return { ...state, moved: { ...state.moved, [sentence]: placed } };
  }

  remove(sentence) {
    const action = `removing the boundary at ${this.placeName(sentence)}`;
    this.history.change(action, (state) => this.withoutBoundary(state, sentence));
  }

  // Move a segment's start to another sentence. Its title goes with it.
  move({ first, ownTitle, startsTopic }, to) {
    const action = `moving the boundary from ${this.placeName(first)} to ${this.placeName(to)}`;
    this.history.change(action, (state) => {
      const next = this.withBoundary(this.withoutBoundary(state, first), to);
      const titles = first in state.titles ? { ...next.titles, [to]: state.titles[first] } : next.titles;
      return { ...next, titles, moved: { ...next.moved, [to]: { title: ownTitle, startsTopic } } };
    });
  }

  // Write a segment's title. An empty title gives the segment its suggested title again, and leaves its boundary.
  rename(first, title) {
    const edit = (state) => {
      const titles = { ...state.titles, [first]: title };
      if (!title.trim()) delete titles[first];
      return this.segmenting.showing({ ...state, titles }, [...this.segmenting.firsts(state), first]);
    };
    const action = title.trim() ? `the title “${oneLine(title)}”` : `clearing the title at ${this.placeName(first)}`;
    this.history.change(action, edit, `typing at ${first}`);
  }

  slideTo(step) {
    this.history.change("moving the slider", (state) => ({ ...state, step }), "sliding");
  }

  discardAll() {
    this.history.change("discarding all edits", () => this.history.opening);
  }

  applyOtherPage(other) {
    this.history.change("applying the edits from another page", (state) => this.segmenting.merged(state, other));
  }
}
