// Small helpers for text and elements. The user's text only ever becomes text nodes and values, never markup.

const byId = (id) => document.getElementById(id);

function element(name, properties = {}, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children);
  return node;
}

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// Make `nodes` the children of `parent`. Nodes that are already in place are left alone, so they keep the focus.
function setChildren(parent, nodes) {
  const wanted = new Set(nodes);
  for (const child of [...parent.childNodes]) {
    if (!wanted.has(child)) child.remove();
  }
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

// Replace the children of `parent` only if the new ones differ, so that a screen reader does not repeat them.
function replaceIfChanged(parent, nodes) {
  const old = parent.childNodes;
  const isSame = old.length === nodes.length && nodes.every((node, index) => node.isEqualNode(old[index]));
  if (!isSame) parent.replaceChildren(...nodes);
}

// A button that is switched off in this way keeps the keyboard's focus, unlike one with the `disabled` attribute.
function setEnabled(button, enabled) {
  button.ariaDisabled = String(!enabled);
}

const numberFormat = new Intl.NumberFormat("en");

function plural(number, noun) {
  return `${numberFormat.format(number)} ${noun}${number === 1 ? "" : "s"}`;
}

// Put a text on one line, exactly as Python's `one_line` does.
function oneLine(text) {
  return text
    .replace(/[^\S\ufeff]+|[\x1c-\x1f\x85]/g, " ")
    .replace(/ +/g, " ")
    .replace(/^ | $/g, "")
    .replace(/[\x00-\x1f\x7f-\x9f]/g, "\ufffd");
}

function openingWords(text) {
  const words = oneLine(text).split(" ").slice(0, 6).join(" ");
  return [...words].slice(0, 60).join("");
}

// Write seconds as 1:05 or 1:01:05, exactly as Python's `format_time` does.
function formatTime(time) {
  const twoDigits = (number) => String(number).padStart(2, "0");
  const hours = Math.floor(time / 3600);
  const minutes = Math.floor(time / 60) % 60;
  const seconds = twoDigits(Math.floor(time) % 60);
  return hours ? `${hours}:${twoDigits(minutes)}:${seconds}` : `${minutes}:${seconds}`;
}

const ascending = (numbers) => [...numbers].sort((a, b) => a - b);

// Count the leading indices below `length` for which `test` holds. Once it fails, it must fail for all later ones.
function countWhile(length, test) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
