// The edits that other pages of the same text have stored, and which of them this page lacks.
//
// Pages descend from one another through downloads. So two pages are compared with the latest state that both have
// been in: what the other page has changed since then is offered, except where this page has made a change of its own.

const NO_EDITS = { added: [], removed: [], titles: {}, moved: {} };

const editedPlaces = ({ added, removed, titles }) => [...added, ...removed, ...Object.keys(titles).map(Number)];

// A text that is equal for two states if they hold the same edits.
const editsKey = ({ added, removed, titles }) => JSON.stringify([ascending(added), ascending(removed), titles]);

// List the states that led to a record's present one, from the earliest.
const statesOf = ({ opening, past, state }) => [opening ?? NO_EDITS, ...past.map((entry) => entry.state), state];

function boundaryEdit({ added, removed }, place) {
  if (added.includes(place)) return "added";
  return removed.includes(place) ? "removed" : "none";
}

// Find, for each record, the latest of its states that this page has been in or descends from.
function sharedStates(editHistory, records) {
  const known = new Set([NO_EDITS, ...statesOf(editHistory)].map(editsKey));
  const upToShared = (record) => {
    const states = statesOf(record);
    return states.slice(0, 1 + states.findLastIndex((state) => known.has(editsKey(state))));
  };
  for (let size = 0; size < known.size; ) {
    size = known.size;
    for (const state of records.flatMap(upToShared)) known.add(editsKey(state));
  }
  return records.map((record) => upToShared(record).at(-1) ?? NO_EDITS);
}

// Collect the changes from `shared` to `theirs` that would alter the `segments` of the state `ours`.
function newEdits(shared, theirs, ours, segments) {
  const shown = new Map(segments.map((segment) => [segment.first, segment]));
  const sameBoundary = (state, place) => boundaryEdit(state, place) === boundaryEdit(shared, place);
  const sameTitle = (state, place) => state.titles[place] === shared.titles[place];
  const places = ascending(new Set([...editedPlaces(shared), ...editedPlaces(theirs)]));
  const changed = places.filter((place) => !sameBoundary(theirs, place) && sameBoundary(ours, place));
  // An edit that was taken back has the opposite effect.
  const starts = (place) => theirs.added.includes(place) || shared.removed.includes(place);
  const removed = changed.filter((place) => !starts(place) && shown.has(place) && sameTitle(ours, place));

  // A moved segment keeps its title, by which one that both pages have moved is recognised. It stays where it is here.
  const placedHere = segments.filter(({ first, isSetByHand }) => isSetByHand && !removed.includes(first));
  const isPlacedHere = (place) => placedHere.some(({ ownTitle }) => ownTitle === theirs.moved[place]?.title);
  const added = changed.filter((place) => starts(place) && !shown.has(place) && !isPlacedHere(place));

  const canStart = (place) => shown.has(place) || (sameBoundary(ours, place) && !isPlacedHere(place));
  const renamed = places.filter((place) => !sameTitle(theirs, place) && sameTitle(ours, place) && canStart(place));
  const only = (object, keys) => Object.fromEntries(Object.entries(object).filter(([key]) => keys.includes(+key)));
  return { added, removed, titles: only(theirs.titles, renamed), moved: only(theirs.moved, added) };
}

// List what each of the other pages' records has to offer.
function offersFrom(records, editHistory, segments) {
  if (!records.length) return [];
  return sharedStates(editHistory, records)
    .map((shared, index) => ({
      edits: newEdits(shared, records[index].state, editHistory.state, segments),
      isThisText: records[index].version === STORAGE_VERSION,
    }))
    .filter(({ edits }) => editedPlaces(edits).length > 0);
}
