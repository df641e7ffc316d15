// Draws the figures of core/review.py. Every text goes into the page as a text node or an attribute's value.

const LEVEL = 26, GAP = 22, MIN_WIDTH = 56;  // of a figure with arcs, in pixels
const $ = selector => document.querySelector(selector);
const hues = new Map();

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== "") element.setAttribute(name, value);
  }
  for (const child of children.flat()) element.append(child);
  return element;
}
const html = (name, attributes, ...children) => filled(document.createElement(name), attributes, children);
const svg = (name, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

function hueOf(tag) {
  if (!hues.has(tag)) hues.set(tag, (45 + 137.5 * hues.size) % 360);  // the golden angle keeps them apart
  return hues.get(tag);
}

// A label that crosses the end of another is drawn in two pieces.
function marked(slice, start, stop, labels) {
  const outerFirst = (a, b) => a.start - b.start || b.stop - a.stop;
  const nodes = [], rest = [...labels].sort(outerFirst);
  while (rest.length) {
    const label = rest.shift(), inside = [];
    while (rest.length && rest[0].start < label.stop) inside.push(rest.shift());
    const tails = inside.filter(own => own.stop > label.stop).map(own => ({...own, start: label.stop}));
    if (tails.length) rest.splice(0, 0, ...tails), rest.sort(outerFirst);
    const heads = inside.map(own => ({...own, stop: Math.min(own.stop, label.stop)}));
    const attributes = {"data-tag": label.tag, title: label.note, class: label.mark};
    const mark = html("mark", attributes, marked(slice, label.start, label.stop, heads));
    if (label.tag) mark.style.setProperty("--hue", hueOf(label.tag));
    nodes.push(slice(start, label.start), mark);
    start = label.stop;
  }
  return [...nodes, slice(start, stop)];
}

// An arc goes one level above the shorter ones that it covers or crosses.
function levelled(arcs) {
  const placed = [], length = arc => Math.abs(arc.head - arc.dependent);
  for (const arc of arcs.filter(arc => arc.head !== null).sort((a, b) => length(a) - length(b))) {
    const left = Math.min(arc.head, arc.dependent), right = left + length(arc);
    const below = placed.filter(other => other.left < right && left < other.right);
    placed.push({...arc, left, right, level: 1 + below.reduce((most, other) => Math.max(most, other.level), 0)});
  }
  const top = 1 + placed.reduce((most, arc) => Math.max(most, arc.level), 0);
  return [...placed, ...arcs.filter(arc => arc.head === null).map(arc => ({...arc, level: top}))];
}

function arched(slice, labels, arcs) {
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = getComputedStyle(document.body).font;
  const placed = levelled(arcs), base = LEVEL * placed.reduce((most, arc) => Math.max(most, arc.level), 0) + 12;
  const middles = [], words = [], lines = [], relations = [];
  let width = 0;
  for (const label of labels) {
    const word = slice(label.start, label.stop), own = GAP + Math.max(MIN_WIDTH, ruler.measureText(word).width);
    const x = width + own / 2;
    middles.push(x);
    width += own;
    words.push(svg("g", {}, label.note ? svg("title", {}, label.note) : [],
      svg("text", {x, y: base + 18, class: "word"}, word), svg("text", {x, y: base + 36, class: "tag"}, label.tag)));
  }
  for (const {head, dependent, tag, level} of placed) {
    const to = middles[dependent], y = base - LEVEL * level, side = Math.sign(dependent - head);
    const from = head === null ? to : middles[head] + 8 * side;
    const way = head === null ? `M${to} ${y}` : `M${from} ${base}V${y + 8}q0 -8 ${8 * side} -8H${to - 8 * side}Q${to} ${y} ${to} ${y + 8}`;
    lines.push(svg("path", {d: `${way}V${base}m-4 -7l4 7l4 -7`}));
    relations.push(svg("text", {x: (from + to) / 2, y: y + 4, class: "relation"}, tag));
  }
  return svg("svg", {width, height: base + 44}, lines, relations, words);
}

function drawn({text, labels, arcs, caption}) {
  const characters = Array.from(text);  // offsets count code points, and a string's indices do not
  const slice = (start, stop) => characters.slice(start, stop).join("");
  const body = arcs.length ? arched(slice, labels, arcs) : html("p", {dir: "auto"}, marked(slice, 0, characters.length, labels));
  return html("figure", {}, caption ? html("figcaption", {}, caption) : [], body);
}

async function ask(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("The server does not answer. Check that it is running.");
  });
  const reply = await response.json().catch(() => ({error: `The reply has status ${response.status}.`}));
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

async function answer(about) {
  const text = $("textarea").value, texts = about.takes_lines ? text.split("\n").filter(line => line.trim()) : [text];
  const fields = Object.fromEntries([...new FormData($("form"))].filter(([, value]) => value.trim()));
  const body = JSON.stringify({...fields, texts});
  const figures = (await ask("figures", {method: "POST", headers: {"Content-Type": "application/json"}, body})).flat();
  filled($("main"), {}, figures.length ? figures.map(drawn) : ["There is nothing to draw."]);
}

async function busyWith(work) {
  $("button").disabled = true;
  $("main").textContent = $("[role=alert]").textContent = "";
  await work().catch(error => $("[role=alert]").textContent = error.message);
  $("button").disabled = false;
}

busyWith(async () => {
  const about = await ask("about");
  document.title = $("h1").textContent = `${about.task}: ${about.system}`;
  $("#prompt").textContent = about.text_prompt;
  $("#limits").textContent = `Up to ${about.max_bytes.toLocaleString("en")} bytes a request. Up to ${about.queue_size} requests can wait.`;
  filled($("#fields"), {}, Object.entries(about.field_prompts).map(([name, prompt]) => html("label", {}, prompt, html("input", {name}))));
  $("form").onsubmit = event => {
    event.preventDefault();
    busyWith(() => answer(about));
  };
  $("form").onkeydown = event => event.key === "Enter" && (event.ctrlKey || event.metaKey) && $("button").click();
});
