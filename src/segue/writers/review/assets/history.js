// The present state with its undo history, kept in the browser's local storage. docs/formats.md describes the record.
//
// Every tab of one page shares one record. A tab reads it before each change, so it never writes over newer edits.

const STORAGE_VERSION = 2;
const STORAGE_PREFIX = `segue${STORAGE_VERSION}:`;
const FIRST_STORAGE_PREFIX = "segue:"; // of version 1, whose records are read but never changed
const STORED_UNDO_STEPS = 100;

// Read a key's text. Return null if there is none, or if storage is switched off.
function readStorage(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

function storageKeys() {
  try {
    return Object.keys(localStorage).sort();
  } catch {
    return [];
  }
}

// Parse a record of either version into the present form. Return null if the text is not a record.
function parseRecord(text) {
  try {
    const record = JSON.parse(text);
    if (record.version === STORAGE_VERSION) return record;
    const upgraded = ({ level, added, removed, titles }) => ({
      step: level,
      added: [...added],
      removed: [...removed],
      titles: { ...titles },
      moved: {},
      accepted: [],
    });
    const past = record.past.map((state) => ({ state: upgraded(state), action: "an earlier edit" }));
    return { version: 1, state: upgraded(record.state), past, future: [] };
  } catch {
    return null;
  }
}

const isSameState = (a, b) => JSON.stringify(a) === JSON.stringify(b);

class EditHistory {
  constructor(data, segmenting) {
    this.data = data;
    this.segmenting = segmenting;
    this.key = `${STORAGE_PREFIX}${data.chunking ? "chunks" : "segments"}:${data.id}`;
    this.opening = segmenting.opening();
    this.state = this.opening;
    this.past = []; // for each edit that can be undone, the state before it and a description of the action
    this.future = [];
    this.gesture = null; // the drag or the typing that is under way
    this.lastText = null; // the record as this tab last read or wrote it
    this.isUnsaved = false;
    if (!this.refresh()) this.adopt(parseRecord(readStorage(FIRST_STORAGE_PREFIX + data.id)));
  }

  // Take over whatever another tab has stored. Return whether there was anything new.
  refresh() {
    const text = readStorage(this.key);
    if (text === null || text === this.lastText) return false;
    this.lastText = text;
    return this.adopt(parseRecord(text));
  }

  adopt(record) {
    if (!record) return false;
    const { steps, openingStep } = this.data;
    const usable = (stored) => {
      // Another release of Segue may have given this page a slider with more steps.
      const state = steps[stored.step] ? stored : { ...stored, step: openingStep };
      // Version 1 showed every cut of the model's, however close it was to an edit.
      return record.version === 1 ? this.segmenting.merged({ ...this.opening, step: state.step }, state) : state;
    };
    const usableEntry = ({ state, action }) => ({ state: usable(state), action });
    this.state = usable(record.state);
    this.past = record.past.map(usableEntry);
    this.future = record.future.map(usableEntry);
    this.gesture = null;
    return true;
  }

  store() {
    const text = JSON.stringify({
      version: STORAGE_VERSION,
      textId: this.data.textId,
      opening: this.opening,
      state: this.state,
      past: this.past.slice(-STORED_UNDO_STEPS),
      future: this.future.slice(-STORED_UNDO_STEPS),
    });
    try {
      localStorage.setItem(this.key, text);
      this.lastText = text;
      this.isUnsaved = false;
    } catch {
      this.isUnsaved = true;
    }
  }

  // Replace the state with `edit(state)`, as one step of the undo history that `action` describes.
  // Successive changes with the same `gestureName` replace one another until `endGesture`, and so make one step.
  change(action, edit, gestureName = null) {
    this.refresh();
    const continues = gestureName !== null && gestureName === this.gesture?.name;
    const before = continues ? this.gesture.before : { state: this.state, past: this.past, future: this.future };
    this.gesture = gestureName === null ? null : { name: gestureName, before };
    this.state = edit(before.state);
    const isUnchanged = isSameState(this.state, before.state);
    this.past = isUnchanged ? before.past : [...before.past, { state: before.state, action }];
    this.future = isUnchanged ? before.future : [];
    this.store();
  }

  endGesture() {
    this.gesture = null;
  }

  // Go back to how things were before the drag or the typing that is under way.
  cancelGesture() {
    if (this.gesture) this.change(null, (state) => state, this.gesture.name);
    this.endGesture();
  }

  // Each of these two returns the description of the action that it undid or redid, or null if there was none.
  undo() {
    this.refresh();
    return this.travel(this.past, this.future);
  }

  redo() {
    this.refresh();
    return this.travel(this.future, this.past);
  }

  travel(from, to) {
    this.endGesture();
    if (!from.length) return null;
    const { state, action } = from.pop();
    to.push({ state: this.state, action });
    this.state = state;
    this.store();
    return action;
  }

  // List the records that were stored by other pages of this text, such as one made with other limits or another model.
  // Version 1 did not record the text, so any of its records may belong here if it fits.
  recordsOfOtherPages() {
    const found = [];
    for (const key of storageKeys()) {
      const isRecord = key.startsWith(STORAGE_PREFIX) || key.startsWith(FIRST_STORAGE_PREFIX);
      const isOwn = key === this.key || key === FIRST_STORAGE_PREFIX + this.data.id;
      const record = isRecord && !isOwn ? parseRecord(readStorage(key)) : null;
      if (!record || (record.version === STORAGE_VERSION && record.textId !== this.data.textId)) continue;
      const fits = (place) => Number.isInteger(place) && place >= 0 && place < this.data.sentences.length;
      if (editedPlaces(record.state).every(fits)) found.push(record);
    }
    return found;
  }
}
