// The review page's state: a step of the slider, with the user's edits laid over it. Nothing here draws.
// Everything counts in sentences; offsets come from Python, whose indices differ from JavaScript's.

class Edits {
  constructor(data) {
    this.data = data;
    this.key = `segue:${data.id}`;
    this.initial = { level: data.level, added: [], removed: [], titles: {} };
    this.past = [];
    this.future = [];
    this.state = this.restore() ?? this.initial;
  }

  restore() {
    try {
      const { state, past } = JSON.parse(localStorage.getItem(this.key));
      if (!this.data.levels[state.level]) return null;
      this.past = past;
      return state;
    } catch {
      return null; // nothing stored, or storage is switched off
    }
  }

  store() {
    try {
      localStorage.setItem(this.key, JSON.stringify({ state: this.state, past: this.past.slice(-50) }));
      this.unsaved = false;
    } catch {
      this.unsaved = true;
    }
  }

  change(fields, remember = true) {
    if (remember) this.past.push(this.state);
    this.future = [];
    this.state = { ...this.state, ...fields };
    this.store();
  }

  step(from, to) {
    if (!from.length) return;
    to.push(this.state);
    this.state = from.pop();
    this.store();
  }

  undo() { this.step(this.past, this.future); }
  redo() { this.step(this.future, this.past); }
  reset() { this.change(this.initial); }

  // Each segment's first sentence. One whose title was edited stays at every step of the slider.
  firsts() {
    const { level, added, removed, titles } = this.state;
    const all = new Set([0, ...this.data.levels[level].firsts, ...added, ...Object.keys(titles).map(Number)]);
    for (const sentence of removed) all.delete(sentence);
    return this.data.sentences.length ? [...all].sort((a, b) => a - b) : [];
  }

  segments() {
    const firsts = this.firsts();
    const level = this.data.levels[this.state.level];
    const planned = new Map(level.firsts.map((first, index) => [first, level.titles[index]]));
    return firsts.map((first, index) => ({
      first,
      end: firsts[index + 1] ?? this.data.sentences.length,
      title: this.state.titles[first] ?? planned.get(first) ?? this.suggest(first),
      edited: this.state.added.includes(first),
    }));
  }

  // For a boundary added by hand: its title at another step, or else its opening words.
  suggest(first) {
    for (const level of this.data.levels) {
      const index = level.firsts.indexOf(first);
      if (index >= 0) return level.titles[index];
    }
    return [...oneLine(this.data.sentences[first]).split(" ").slice(0, 6).join(" ")].slice(0, 60).join("");
  }

  place(from, to, titles) {
    const others = (list) => list.filter((sentence) => sentence !== from && sentence !== to);
    const { added, removed } = this.state;
    delete titles[from];
    this.change({
      added: to === null ? others(added) : [...others(added), to],
      removed: from === null ? others(removed) : [...others(removed), from],
      titles,
    });
  }

  add(sentence) { this.place(null, sentence, { ...this.state.titles }); }
  remove(sentence) { this.place(sentence, null, { ...this.state.titles }); }
  move(segment, to) { this.place(segment.first, to, { ...this.state.titles, [to]: segment.title }); }

  rename(first, title, remember) {
    const titles = { ...this.state.titles, [first]: title };
    if (!title.trim()) delete titles[first];
    this.change({ titles }, remember);
  }
}
