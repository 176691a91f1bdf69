// Draws the segments and the contents. Each segment has a card, which is kept for as long as its boundary is.

const SENTENCES_IN_SPOKEN_PARAGRAPH = 8; // a longer turn is broken up, for reading

// The buttons that move a boundary. Each goes one `unit` in its `direction`.
const MOVES = {
  "paragraph-earlier": { symbol: "⇈", unit: "paragraph", direction: -1 },
  earlier: { symbol: "↑", unit: "sentence", direction: -1 },
  later: { symbol: "↓", unit: "sentence", direction: 1 },
  "paragraph-later": { symbol: "⇊", unit: "paragraph", direction: 1 },
};

function setLabel(node, label) {
  if (node.ariaLabel !== label) Object.assign(node, { ariaLabel: label, title: label });
}

class View {
  constructor(data) {
    this.data = data;
    this.noun = data.chunking ? "chunk" : "segment";
    this.cards = new Map(); // by first sentence
    this.blockKinds = new Map(); // of the sentences that lie in a block
    for (const [first, end, kind] of data.stored.blocks) {
      for (let sentence = first; sentence < end; sentence++) {
        if (kind !== "item" || !this.blockKinds.has(sentence)) this.blockKinds.set(sentence, kind);
      }
    }
    this.turnStarts = new Set(data.stored.paragraphs);
    this.paragraphStarts = this.findParagraphStarts();
    this.spans = data.sentences.map((_, index) => element("span", { className: "sentence", id: `s${index}`, tabIndex: -1 }));
    for (const [sentence] of data.stored.headings) this.spans[sentence].classList.add("heading");
    if (data.stored.page_starts) this.markPages();
  }

  // Whether a sentence is a line of code, of a table or of front matter.
  isLine(sentence) {
    return (this.blockKinds.get(sentence) ?? "item") !== "item";
  }

  findParagraphStarts() {
    const starts = new Set();
    let latest = 0;
    for (let sentence = 1; sentence < this.data.sentences.length; sentence++) {
      const isLongTurn = this.data.times && sentence - latest >= SENTENCES_IN_SPOKEN_PARAGRAPH;
      if (this.turnStarts.has(sentence) || isLongTurn || this.isLine(sentence) !== this.isLine(sentence - 1)) {
        starts.add(sentence);
        latest = sentence;
      }
    }
    return starts;
  }

  // Mark the first sentence that starts on each page of a PDF. The style sheet shows the number.
  markPages() {
    let previous = null;
    for (const [sentence, span] of this.spans.entries()) {
      const page = pageAt(this.data, offsetOf(this.data, sentence));
      if (page !== previous) span.dataset.page = page;
      previous = page;
    }
  }

  // Find the sentence to which a button would move a segment's start. Return null if a neighbour is in the way.
  destination(segments, index, { unit, direction }) {
    const [lowest, highest] = [segments[index - 1].first + 1, segments[index].end - 1];
    for (let to = segments[index].first + direction; to >= lowest && to <= highest; to += direction) {
      if (unit === "sentence" || this.paragraphStarts.has(to)) return to;
    }
    return null;
  }

  // `typingField` is the title that is being typed, which must be left as it is.
  draw(segments, faultyIndices, typingField) {
    this.cards = new Map(segments.map(({ first }) => [first, this.cards.get(first) ?? this.newCard(first)]));
    for (const [index, segment] of segments.entries()) {
      const card = this.cards.get(segment.first);
      this.updateHead(card, segments, index, typingField);
      this.updateDetails(card, segment);
      this.updateEntry(card, segment, index);
      card.section.classList.toggle("faulty", faultyIndices.has(index));
      if (card.end !== segment.end) this.fillText(card, segment);
    }
    const cards = [...this.cards.values()];
    setChildren(byId("segments"), cards.map((card) => card.section));
    setChildren(byId("contents"), cards.map((card) => card.entry));
  }

  newCard(first) {
    const buttons = {};
    const button = (action, label) => {
      buttons[action] = element("button", { className: action, id: `${action}-${first}` }, label);
      buttons[action].dataset.action = action;
      return buttons[action];
    };
    const title = element("input", { className: "title", id: `title-${first}`, dir: "auto" });
    const head = element("div", { className: "row" }, element("h2", { className: "grow" }, title));
    if (this.data.times) {
      const time = formatTime(this.data.times[first]);
      head.prepend(button("play", `▶ ${time}`));
      setLabel(buttons.play, `Play from ${time}`);
    }
    if (first > 0) {
      const moves = Object.entries(MOVES).map(([action, { symbol }]) => button(action, symbol));
      head.append(element("div", { className: "tools" }, ...moves, button("merge", "Merge up")));
    }
    const facts = element("p", { className: "facts soft" });
    const details = element("div", { className: "details" });
    const text = element("div", { className: "text", tabIndex: 0, role: "group", ariaLabel: "Text" });
    text.setAttribute("aria-describedby", "keys");
    const section = element("section", { className: "card", id: `segment-${first}` }, head, facts, details, text);
    const link = element("a", { href: `#segment-${first}` }, element("span", { className: "soft" }), element("bdi"));
    link.dataset.sentence = first;
    return { section, title, buttons, facts, details, text, link, entry: element("li", {}, link), end: null };
  }

  updateHead(card, segments, index, typingField) {
    const segment = segments[index];
    const name = `${this.noun} ${index + 1}`;
    card.section.dataset.index = index;
    card.section.ariaLabel = name[0].toUpperCase() + name.slice(1);
    card.section.classList.toggle("edited", segment.isSetByHand);
    card.title.ariaLabel = `Title of ${name}`;
    card.title.placeholder = oneLine(segment.title);
    if (card.title !== typingField && card.title.value !== oneLine(segment.title)) card.title.value = oneLine(segment.title);
    setText(card.facts, factsLine(this.data, segment));
    if (index === 0) return;
    for (const [action, move] of Object.entries(MOVES)) {
      setLabel(card.buttons[action], `Start ${name} one ${move.unit} ${move.direction < 0 ? "earlier" : "later"}`);
      setEnabled(card.buttons[action], this.destination(segments, index, move) !== null);
    }
    setLabel(card.buttons.merge, `Merge up: remove the boundary before ${name}`);
  }

  // Show what stands between the facts and the text: a summary, or a chunk's fullness, prefix and overlap.
  updateDetails(card, segment) {
    const notes = { Summary: segment.summary };
    let fullness = null;
    if (this.data.chunking) {
      fullness = chunkFullness(this.data, segment);
      notes.Prefix = segment.chunk?.prefix ?? nearestPrefix(this.data, segment.first).text;
      if (segment.isAsComputed) notes.Overlap = segment.chunk.overlap;
    }
    const contents = JSON.stringify([notes, fullness]);
    if (card.shownDetails === contents) return;
    card.shownDetails = contents;
    card.details.replaceChildren();
    if (fullness !== null) card.details.append(element("progress", { value: fullness, ariaLabel: "Share of the cap" }));
    for (const [label, text] of Object.entries(notes)) {
      if (!text) continue;
      const note = element("p", { className: `note ${label.toLowerCase()}` }, element("b", {}, label));
      note.append(element("span", { dir: "auto" }, text.trimEnd()));
      card.details.append(note);
    }
  }

  updateEntry(card, segment, index) {
    const { first, title, startsTopic } = segment;
    const [place, name] = card.link.children;
    if (this.data.times) setText(place, formatTime(this.data.times[first]));
    else if (this.data.stored.page_starts) setText(place, `p. ${pageAt(this.data, offsetOf(this.data, first))}`);
    else setText(place, String(index + 1));
    // The chunks of one topic share its title, so the later ones are listed by their opening words.
    const continues = Boolean(this.data.chunking) && !startsTopic;
    setText(name, continues ? `${openingWords(this.data.sentences[first])} …` : title);
    name.className = continues ? "soft" : "";
  }

  fillText(card, { first, end }) {
    const { speakers } = this.data.stored.sentences;
    const paragraphs = document.createDocumentFragment();
    for (let sentence = first; sentence < end; sentence++) {
      if (sentence === first || this.paragraphStarts.has(sentence)) {
        const paragraph = paragraphs.appendChild(element("p", { dir: "auto" }));
        if (this.isLine(sentence)) paragraph.className = "code";
        else if (this.data.stored.markdown || this.blockKinds.has(sentence)) paragraph.className = "lines";
        const speaker = sentence === first || this.turnStarts.has(sentence) ? speakers?.[sentence] : null;
        if (speaker) paragraph.append(element("bdi", { className: "speaker" }, speaker));
      }
      // The blank line at the end of a paragraph would otherwise show in addition to the paragraph's margin.
      const text = this.data.sentences[sentence];
      const endsParagraph = sentence + 1 === end || this.paragraphStarts.has(sentence + 1);
      setText(this.spans[sentence], endsParagraph ? `${text.trimEnd()} ` : text);
      paragraphs.lastChild.append(this.spans[sentence]);
    }
    card.text.replaceChildren(paragraphs);
    card.end = end;
  }
}
