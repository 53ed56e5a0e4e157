// Lays out and draws the timeline. Its times are nanoseconds since the job's start.

const ACTIVITIES = { mpi: "MPI", "gpu-call": "GPU calls", kernel: "Kernels", copy: "Copies" };
const AXIS_HEIGHT = 22;

// Every lane from the top down, with its rank, its bars and its place.
const lanes = data.timeline.ranks.flatMap((rank) =>
  (rank.lanes.length > 0 ? rank.lanes : [{ activity: "mpi", bars: [] }]).map(({ activity, bars }, index) => ({
    rank,
    activity,
    isFirst: index === 0,
    bars: bars.map(([start, length, row, spans, gaps, bytes, waited, lateRank, isUnfinished]) => {
      const [end, covered, call] = [start + length, length - gaps, data.calls[row]];
      return { start, end, call, spans, covered, bytes, waited, lateRank, isUnfinished };
    }),
  })),
);
const laneHeight = clamp(Math.floor(640 / lanes.length), data.uses_gpu ? 7 : 12, 26);
let lanesHeight = 0;
for (const lane of lanes) {
  lane.top = lanesHeight + (lane.isFirst ? Math.floor(laneHeight / (data.uses_gpu ? 2 : 5)) : 0);
  lanesHeight = lane.top + laneHeight;
}

// The time that is in sight, and where it is drawn: from `left` to the canvas's right edge.
const view = {
  start: 0,
  end: 1,
  left: 0,
  width: 1,
  x: (time) => view.left + ((time - view.start) / (view.end - view.start)) * view.width,
  time: (x) => view.start + ((x - view.left) / view.width) * (view.end - view.start),
};

// The index of a lane's first bar that ends at `time` or later.
function firstBarFrom({ bars }, time) {
  let [low, high] = [0, bars.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (bars[middle].end < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

// Fills the part of a lane between two times that is in sight.
function fillTime(context, lane, start, end) {
  const [left, right] = [start, end].map((time) => Math.round(clamp(view.x(time), view.left, view.left + view.width)));
  context.fillRect(left, lane.top, right - left, laneHeight - 1);
  return [left, right];
}

function drawBackground(context, lane, colours) {
  const { start, end, log_end } = lane.rank;
  // With MPI alone, a gap is the program's own work. With a GPU it may be a call in another lane.
  context.fillStyle = data.uses_gpu ? colours.well : colours.elsewhere;
  fillTime(context, lane, start, log_end ?? end);
  if (log_end !== null && lane.isFirst && laneHeight >= 12 && view.x(log_end) > view.left) {
    context.fillStyle = colours.quiet;
    context.fillText("the log is full", view.x(log_end) + 6, lane.top + laneHeight / 2);
  }
}

function drawBars(context, lane, colours) {
  // For each column of pixels, how much of it the bars that are too small to draw cover.
  const [covered, waited] = [0, 0].map(() => new Float32Array(Math.ceil(view.width) + 1));
  for (let index = firstBarFrom(lane, view.start); lane.bars[index]?.start <= view.end; index++) {
    const bar = lane.bars[index];
    const [left, right] = [view.x(bar.start) - view.left, view.x(bar.end) - view.left];
    if (bar.spans === 1 && right - left >= 3) {
      drawBar(context, lane, bar, colours);
      continue;
    }
    const length = Math.max(bar.end - bar.start, 1);
    for (let column = Math.max(Math.floor(left), 0); column <= Math.min(right, view.width); column++) {
      const overlap = Math.min(right, column + 1) - Math.max(left, column);
      covered[column] += Math.max((overlap * bar.covered) / length, 1e-9);
      waited[column] += (overlap * bar.waited) / length;
    }
  }
  // A faint tick shows even the shortest call.
  fillColumns(context, lane, covered.map(Math.sign), `${colours[lane.activity]}66`);
  fillColumns(context, lane, covered, colours[lane.activity]);
  fillColumns(context, lane, waited, colours.wait);
}

// Fills each column of a lane's pixels from the bottom, up to its share of the lane's height.
function fillColumns(context, lane, shares, fill) {
  context.fillStyle = fill;
  shares.forEach((share, column) => {
    const height = Math.round(Math.min(share, 1) * (laneHeight - 1));
    if (height > 0) context.fillRect(view.left + column, lane.top + laneHeight - 1 - height, 1, height);
  });
}

function drawBar(context, lane, bar, colours) {
  const fill = bar.call.kind === "startup" ? "startup" : lane.activity;
  context.fillStyle = colours[fill];
  const [left, right] = fillTime(context, lane, bar.start, bar.end);
  context.fillStyle = colours.wait;
  const [, waitEnd] = fillTime(context, lane, bar.start, bar.start + bar.waited);
  if (right - left < 8) return;
  // A hairline parts it from the next call.
  context.clearRect(right - 1, lane.top, 1, laneHeight - 1);
  if (laneHeight < 14 || right - left < 40) return;
  const fits = (text) => context.measureText(text).width + 8 < right - left;
  const label = [`${bar.call.name}  ${bar.call.at}`, bar.call.name, bar.call.name.split(/[(<]/)[0]].find(fits);
  if (!label) return;
  // The text is white where it lies on MPI's dark blue, and black on all else.
  const ink = context.createLinearGradient(waitEnd - 1, 0, waitEnd, 0);
  ink.addColorStop(0, "#000");
  ink.addColorStop(1, fill === "mpi" ? "#fff" : "#000");
  context.fillStyle = ink;
  context.fillText(label, left + 4, lane.top + laneHeight / 2);
}

function drawAxis() {
  const context = blank(find("#axis"), AXIS_HEIGHT);
  const step = roundStep(((view.end - view.start) * 100) / view.width);
  const [unit, scale] = view.end >= 1e9 ? ["s", 1e9] : view.end >= 1e6 ? ["ms", 1e6] : ["µs", 1e3];
  const decimals = Math.max(0, Math.ceil(Math.log10(scale / step) - 1e-9));
  context.fillStyle = colour("quiet");
  for (let tick = Math.ceil(view.start / step); tick * step <= view.end; tick++) {
    const [x, label] = [Math.round(view.x(tick * step)), `${((tick * step) / scale).toFixed(decimals)} ${unit}`];
    context.fillRect(x, 5, 1, AXIS_HEIGHT - 5);
    if (x + 4 + context.measureText(label).width < view.left + view.width) context.fillText(label, x + 4, 12);
  }
}

function drawTimeline() {
  const canvas = find("#lanes");
  const context = blank(canvas, lanesHeight + 2);
  const names = [...Object.keys(ACTIVITIES), "wait", "startup", "elsewhere", "well", "ink", "quiet"];
  const colours = Object.fromEntries(names.map((name) => [name, colour(name)]));
  const namesLanes = data.uses_gpu && laneHeight >= 12 && canvas.clientWidth > 600;
  const rankWidth = Math.ceil(context.measureText(`▸ Rank ${lanes.at(-1)?.rank.rank}`).width) + 14;
  view.left = rankWidth + (namesLanes ? 66 : 0);
  view.width = Math.max(canvas.clientWidth - view.left, 1);

  for (const lane of lanes) {
    const [middle, isCulprit] = [lane.top + laneHeight / 2, culprits.has(lane.rank.rank)];
    Object.assign(context, { textAlign: "right", fillStyle: colours.ink, font: font(isCulprit ? 700 : 400) });
    if (lane.isFirst) context.fillText(`${isCulprit ? "▸ " : ""}Rank ${lane.rank.rank}`, rankWidth - 8, middle);
    Object.assign(context, { fillStyle: colours.quiet, font: font() });
    if (namesLanes) context.fillText(ACTIVITIES[lane.activity], view.left - 6, middle);
    context.textAlign = "left";
    drawBackground(context, lane, colours);
    drawBars(context, lane, colours);
  }
  drawAxis();
}

// Frames the selected bar. The frame is an element, so that moving it draws no lane again.
function drawFrame(selected) {
  const frame = find("#frame");
  frame.hidden = !selected || selected.bar.end < view.start || selected.bar.start > view.end;
  if (frame.hidden) return;
  const [left, right] = [Math.max(selected.bar.start, view.start), Math.min(selected.bar.end, view.end)].map(view.x);
  const [top, height] = [selected.lane.top, laneHeight - 1];
  frame.style.cssText = `left: ${left}px; width: ${right - left}px; top: ${top}px; height: ${height}px`;
}
