// The data, the page's head, and what its parts share.
// A name from the program is only ever a text node or is drawn on a canvas, so it cannot become markup.

const find = (selector) => document.querySelector(selector);
const data = JSON.parse(find("#data").textContent);
const culprits = new Set(data.culprits);
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const font = (weight = 400) => `${weight} 12px system-ui, sans-serif`;

// Strings among the children become text nodes.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const swatch = (name) => element("i", { className: "swatch", style: `background: var(--${name})` });

// Clears a canvas, gives it this height and the screen's resolution, and returns its context.
function blank(canvas, height) {
  canvas.style.height = `${height}px`;
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(context, { font: font(), textBaseline: "middle" });
}

// Calls `draw` now, and whenever the window's size or its colours change.
function keepDrawn(draw) {
  draw();
  addEventListener("resize", draw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
}

// Shows these lines near a point of a canvas. Screen readers read them out.
function showTooltip(lines, canvas, x, y) {
  const tooltip = find("#tooltip");
  tooltip.replaceChildren(...lines.map((line) => element("div", {}, line)));
  tooltip.style.left = "0";
  const box = canvas.getBoundingClientRect();
  const left = clamp(box.left + x + 14, 0, document.documentElement.clientWidth - tooltip.offsetWidth - 4);
  const fitsBelow = box.top + y + 16 + tooltip.offsetHeight < innerHeight;
  tooltip.style.left = `${scrollX + left}px`;
  tooltip.style.top = `${scrollY + box.top + y + (fitsBelow ? 16 : -16 - tooltip.offsetHeight)}px`;
}

const hideTooltip = () => find("#tooltip").replaceChildren();

// Runs the action of a key that is pressed in `target`, and leaves the browser's own shortcuts alone.
function onKeys(target, actions) {
  target.addEventListener("keydown", (event) => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

document.title = find("h1").textContent = data.title;
find("#notes").append(...data.notes.map((note) => element("li", {}, note)));
find("#verdict").hidden = data.verdict.length === 0;
find("#verdict").classList.toggle("blames", culprits.size > 0);
find("#verdict p").append(data.verdict[0] ?? "");
find("#verdict ul").append(...data.verdict.slice(1).map((line) => element("li", {}, line)));
