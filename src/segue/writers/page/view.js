// Builds the segments and the contents. The user's text only ever becomes text nodes and values.

function element(name, properties = {}, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children);
  return node;
}

function plural(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

class View {
  constructor(data) {
    this.data = data;
    this.opens = new Set(data.stored.paragraphs);
    this.code = new Set();
    for (const [first, end, kind] of data.stored.blocks) {
      for (let sentence = first; sentence < end && kind !== "item"; sentence++) this.code.add(sentence);
    }
    this.spans = data.sentences.map((text, index) =>
      element("span", { className: "sentence", id: `s${index}`, tabIndex: -1, textContent: text }),
    );
    for (const [sentence] of data.stored.headings) this.spans[sentence].classList.add("heading");
  }

  text({ first, end }) {
    const { speakers } = this.data.stored.sentences;
    const text = element("div", { className: "text", tabIndex: 0, role: "group", ariaLabel: "Text" });
    text.setAttribute("aria-describedby", "keys");
    let paragraph;
    for (let sentence = first, since = 0; sentence < end; sentence++, since++) {
      const opens = sentence === first || this.opens.has(sentence);
      if (opens || (this.data.times && since >= 8)) { // a long turn is broken up, for reading
        const className = this.code.has(sentence) ? "code" : this.data.stored.markdown ? "lines" : "";
        paragraph = text.appendChild(element("p", { dir: "auto", className }));
        if (opens && speakers?.[sentence]) paragraph.append(element("bdi", { className: "speaker" }, speakers[sentence]));
        since = 0;
      }
      paragraph.append(this.spans[sentence]);
    }
    // The blank line that ends a paragraph would otherwise show twice.
    for (const { lastChild } of text.children) lastChild.textContent = lastChild.textContent.trimEnd() + " ";
    return text;
  }

  facts(segment, index) {
    const { times, words, stored } = this.data;
    const { first, end, edited } = segment;
    const confidence = Math.round(100 * stored.sentences.confidences[first]);
    return [
      times && `lasts ${clock(times[end] - times[first])}`,
      plural(words[end] - words[first], "word"),
      index && (edited ? "boundary set by hand" : `confidence ${confidence}%`),
      speakersOf(this.data, segment).join(", "),
    ].filter(Boolean).join(" · ");
  }

  section(segment, index, segments, faulty) {
    const { first, end, title } = segment;
    const number = index + 1;
    const button = (action, label, ariaLabel, disabled = false) => {
      const node = element("button", { className: action, id: `${action}-${first}`, ariaLabel, title: ariaLabel, disabled }, label);
      node.dataset.action = action;
      return node;
    };
    const head = element("div", { className: "row" });
    if (this.data.times) {
      const time = clock(this.data.times[first]);
      head.append(button("play", `▶ ${time}`, `Play from ${time}`));
    }
    const name = element("input", { className: "title", id: `title-${first}`, value: oneLine(title), dir: "auto" });
    name.ariaLabel = `Title of segment ${number}`;
    head.append(element("h2", { className: "grow" }, name));
    if (index) {
      head.append(
        button("earlier", "↑", `Start segment ${number} one sentence earlier`, segments[index - 1].first === first - 1),
        button("later", "↓", `Start segment ${number} one sentence later`, end === first + 1),
        button("merge", "Merge up", `Merge up: remove the boundary before segment ${number}`),
      );
    }
    const className = `card${segment.edited ? " edited" : ""}${faulty ? " faulty" : ""}`;
    const facts = element("p", { className: "facts soft" }, this.facts(segment, index));
    const section = element("section", { className, id: `segment-${first}`, ariaLabel: `Segment ${number}` });
    section.dataset.index = index;
    section.append(head, facts, this.text(segment));
    return section;
  }

  entry({ first, title }, index) {
    const place = element("span", { className: "soft" }, this.data.times ? clock(this.data.times[first]) : index + 1);
    return element("li", {}, element("a", { href: `#segment-${first}` }, place, element("bdi", {}, title)));
  }
}
