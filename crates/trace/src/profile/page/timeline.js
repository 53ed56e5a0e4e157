// The timeline's legend, and how the pointer and the keyboard move in it.
{
  const canvas = find("#lanes");
  const runEnd = Math.max(data.timeline.end, 1000);
  let selected = null;
  let isDrawPending = false;

  function draw() {
    drawTimeline();
    drawFrame(selected);
  }

  // Events may come faster than frames.
  function redraw() {
    if (isDrawPending) return;
    isDrawPending = true;
    requestAnimationFrame(() => {
      isDrawPending = false;
      draw();
    });
  }

  function show(start, length) {
    const shown = clamp(length, 500, runEnd);
    view.start = clamp(start, 0, runEnd - shown);
    view.end = view.start + shown;
    redraw();
  }

  const viewLength = () => view.end - view.start;
  const middleOf = ({ start, end }) => (Math.max(start, view.start) + Math.min(end, view.end)) / 2;
  const pan = (pixels) => show(view.start + (pixels * viewLength()) / view.width, viewLength());

  // Keeps the time `fixed` where it is on the screen.
  function zoom(factor, fixed = clamp(middleOf(selected?.bar ?? view), view.start, view.end)) {
    const length = clamp(viewLength() / factor, 500, runEnd);
    show(fixed - ((fixed - view.start) * length) / viewLength(), length);
  }

  function showWork() {
    const [start, end] = data.timeline.work;
    if (start >= end) return show(0, runEnd);
    const margin = (end - start) / 100;
    show(start - margin, end - start + 2 * margin);
  }

  function describe({ lane, bar }) {
    const time = (nanoseconds) => duration(nanoseconds / 1e9);
    const lines = [bar.call.name, bar.call.at];
    const where = `on rank ${lane.rank.rank}${["kernel", "copy"].includes(lane.activity) ? "'s device" : ""}`;
    if (bar.spans > 1) lines.push(`The longest of ${count(bar.spans)} calls that share this bar`);
    lines.push(`${time(bar.covered)} ${where}${bar.bytes > 0 ? `, ${size(bar.bytes)}` : ""}`);
    if (bar.waited > 0) lines.push(`Waited ${time(bar.waited)}${bar.spans > 1 ? "" : ` for rank ${bar.lateRank}`}`);
    if (bar.isUnfinished) lines.push("It had not returned when the job ended");
    return lines;
  }

  function select(lane, bar, x) {
    selected = bar ? { lane, bar } : null;
    drawFrame(selected);
    if (selected) showTooltip(describe(selected), canvas, x, lane.top + laneHeight / 2);
    else hideTooltip();
  }

  const distance = (bar, time) => Math.max(bar.start - time, time - bar.end, 0);

  function nearestBar(lane, time) {
    const index = firstBarFrom(lane, time);
    const candidates = lane.bars.slice(Math.max(index - 1, 0), index + 1);
    return candidates.sort((a, b) => distance(a, time) - distance(b, time))[0];
  }

  function pointAt({ offsetX: x, offsetY: y }) {
    const lane = lanes.find(({ top }) => top <= y && y < top + laneHeight);
    const bar = lane && x >= view.left ? nearestBar(lane, view.time(x)) : undefined;
    const reach = view.time(x + 4) - view.time(x);
    select(lane, bar && distance(bar, view.time(x)) <= reach ? bar : undefined, x);
  }

  // Selects a bar by keyboard, and brings it into sight.
  function goTo(lane, bar) {
    if (!bar) return;
    if (bar.end < view.start || bar.start > view.end) show(bar.start - viewLength() / 2, viewLength());
    const y = canvas.getBoundingClientRect().top + lane.top;
    scrollBy(0, y - clamp(y, 2 * AXIS_HEIGHT, innerHeight - 2 * laneHeight));
    select(lane, bar, view.x(middleOf(bar)));
  }

  function step(barsOn, lanesDown) {
    const filled = lanes.filter((lane) => lane.bars.length > 0);
    if (!selected) return filled.length > 0 && goTo(filled[0], nearestBar(filled[0], middleOf(view)));
    const lane = filled[filled.indexOf(selected.lane) + lanesDown] ?? selected.lane;
    if (lane !== selected.lane) goTo(lane, nearestBar(lane, middleOf(selected.bar)));
    else goTo(lane, lane.bars[lane.bars.indexOf(selected.bar) + barsOn]);
  }

  let draggedFrom = null;
  canvas.addEventListener("pointerdown", (event) => {
    draggedFrom = event.clientX;
    canvas.setPointerCapture(event.pointerId);
    pointAt(event);
  });
  canvas.addEventListener("lostpointercapture", () => (draggedFrom = null));
  canvas.addEventListener("pointermove", (event) => {
    if (draggedFrom === null) return pointAt(event);
    select();
    pan(draggedFrom - event.clientX);
    draggedFrom = event.clientX;
  });
  canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && select());
  canvas.addEventListener("blur", () => select());
  canvas.addEventListener("dblclick", (event) => zoom(4, view.time(event.offsetX)));
  // A plain wheel scrolls the page. Browsers report a touchpad's pinch as the wheel with Ctrl.
  canvas.addEventListener("wheel", (event) => {
    const zooms = event.ctrlKey || event.metaKey;
    if (!zooms && Math.abs(event.deltaX) <= Math.abs(event.deltaY)) return;
    event.preventDefault();
    select();
    if (zooms) zoom(Math.exp(-clamp(event.deltaY, -40, 40) / 100), view.time(event.offsetX));
    else pan(event.deltaX);
  }, { passive: false });

  function zoomByKey(factor) {
    zoom(factor);
    if (selected) goTo(selected.lane, selected.bar);
  }
  onKeys(canvas, {
    ArrowLeft: () => step(-1, 0),
    ArrowRight: () => step(1, 0),
    ArrowUp: () => step(0, -1),
    ArrowDown: () => step(0, 1),
    w: () => zoomByKey(2),
    "+": () => zoomByKey(2),
    s: () => zoomByKey(1 / 2),
    "-": () => zoomByKey(1 / 2),
    a: () => (select(), pan(-view.width / 5)),
    d: () => (select(), pan(view.width / 5)),
    0: () => (select(), showWork()),
    Escape: () => select(),
  });
  find("#zoom-in").onclick = () => zoom(2);
  find("#zoom-out").onclick = () => zoom(1 / 2);
  find("#show-work").onclick = showWork;
  find("#show-all").onclick = () => show(0, runEnd);

  const onGpu = { "gpu-call": "GPU call on the host", kernel: "Kernel", copy: "Copy or NCCL on the device" };
  const legend = {
    mpi: "MPI",
    wait: "MPI, waiting for a late rank",
    startup: "Start-up",
    ...(data.uses_gpu ? onGpu : { elsewhere: "Elsewhere" }),
  };
  for (const [name, text] of Object.entries(legend)) find(".legend").append(element("li", {}, swatch(name), text));
  find("#timeline-notes").append(data.timeline.notes.join(" "));
  showWork();
  keepDrawn(draw);
}
