// The matrix of messages: a row for each sender, and a column for each receiver.
{
  const { ranks, ranks_per_cell: ranksPerCell } = data.matrix;
  const side = Math.ceil(ranks / ranksPerCell);
  const cells = new Map(
    data.matrix.cells.map(([row, column, bytes, messages]) => [row * side + column, { row, column, bytes, messages }]),
  );
  const canvas = find("#matrix canvas");
  const [left, top] = [28 + 7 * String(ranks - 1).length, 38];
  const cellSize = () => (canvas.clientWidth - left - 2) / side;
  let measure = "bytes";
  let selected = null;

  // The colour at `share` of the way between two colours of the form #rrggbb.
  function blend(from, to, share) {
    const channel = (hex, index) => parseInt(hex.substr(1 + 2 * index, 2), 16);
    return `rgb(${[0, 1, 2].map((index) => channel(from, index) * (1 - share) + channel(to, index) * share)})`;
  }

  function drawAxes(context) {
    const middle = (side * cellSize()) / 2;
    Object.assign(context, { fillStyle: colour("quiet"), textAlign: "center" });
    context.fillText("To rank", left + middle, 8);
    context.rotate(-Math.PI / 2);
    context.fillText("From rank", -top - middle, 8);
    context.rotate(Math.PI / 2);
    const step = roundStep(((left - 12) * ranksPerCell) / cellSize());
    for (let rank = 0; rank < ranks; rank += step) {
      const offset = ((rank + 0.5) / ranksPerCell) * cellSize();
      context.textAlign = "center";
      if (offset < 2 * middle - 3.5 * String(rank).length) context.fillText(rank, left + offset, top - 10);
      context.textAlign = "right";
      context.fillText(rank, left - 6, top + offset);
    }
  }

  function draw() {
    const context = blank(canvas, top + side * cellSize() + 2);
    const format = measure === "bytes" ? size : count;
    const values = [...cells.values()].map((cell) => cell[measure]);
    const [least, most] = [Math.max(Math.min(...values), 1), Math.max(...values, 1)];
    // On a linear scale, a halo's corners would vanish beside its faces.
    const isLogarithmic = most > 100 * least;
    const logarithm = (value) => Math.log(Math.max(value / least, 1));
    const shareOf = (value) => (isLogarithmic ? logarithm(value) / logarithm(most) : value / most);
    const [from, to] = document.querySelectorAll("#matrix .scale span");
    from.textContent = format(isLogarithmic ? least : 0);
    to.textContent = format(most) + (isLogarithmic ? ", logarithmic" : "");

    const [width, gap] = [cellSize(), cellSize() >= 8 ? 1 : 0];
    const box = ({ row, column }) => {
      const [x, y] = [Math.round(left + column * width), Math.round(top + row * width)];
      return [x, y, Math.round(left + (column + 1) * width) - x - gap, Math.round(top + (row + 1) * width) - y - gap];
    };
    const [faint, strong, ink, paper] = ["least", "most", "ink", "paper"].map(colour);
    context.fillStyle = colour("well");
    if (gap === 0) context.fillRect(left, top, side * width, side * width);
    for (let index = 0; gap > 0 && index < side * side; index++) {
      context.fillRect(...box({ row: Math.floor(index / side), column: index % side }));
    }
    context.textAlign = "center";
    for (const cell of cells.values()) {
      const [share, [x, y]] = [shareOf(cell[measure]), box(cell)];
      context.fillStyle = blend(faint, strong, share);
      context.fillRect(...box(cell));
      context.fillStyle = share > 0.5 ? paper : ink;
      if (width >= 62) context.fillText(format(cell[measure]), x + width / 2, y + width / 2, width - 6);
    }
    Object.assign(context, { strokeStyle: colour("wait"), lineWidth: 2 });
    if (selected) context.strokeRect(...box(selected));
    drawAxes(context);
  }

  function rankRange(index) {
    const [first, last] = [index * ranksPerCell, Math.min((index + 1) * ranksPerCell, ranks) - 1];
    return first === last ? `rank ${first}` : `ranks ${first} to ${last}`;
  }

  function select(row, column) {
    selected = { row: clamp(row, 0, side - 1), column: clamp(column, 0, side - 1) };
    const cell = cells.get(selected.row * side + selected.column);
    const lines = [
      `From ${rankRange(selected.row)}, to ${rankRange(selected.column)}`,
      cell ? `${size(cell.bytes)} in ${counted(cell.messages, "message")}` : "No messages",
    ];
    showTooltip(lines, canvas, left + (selected.column + 0.5) * cellSize(), top + (selected.row + 0.5) * cellSize());
    draw();
  }

  function deselect() {
    selected = null;
    hideTooltip();
    draw();
  }

  function pointAt({ offsetX: x, offsetY: y }) {
    if (x < left || y < top) deselect();
    else select(Math.floor((y - top) / cellSize()), Math.floor((x - left) / cellSize()));
  }

  const step = (down, right) => (selected ? select(selected.row + down, selected.column + right) : select(0, 0));
  onKeys(canvas, {
    ArrowLeft: () => step(0, -1),
    ArrowRight: () => step(0, 1),
    ArrowUp: () => step(-1, 0),
    ArrowDown: () => step(1, 0),
    Escape: deselect,
  });
  canvas.addEventListener("pointerdown", pointAt);
  canvas.addEventListener("pointermove", pointAt);
  canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && deselect());
  canvas.addEventListener("blur", deselect);
  for (const chosen of ["bytes", "messages"]) {
    find(`#show-${chosen}`).onclick = () => {
      find(`#show-${measure}`).ariaPressed = "false";
      find(`#show-${chosen}`).ariaPressed = "true";
      measure = chosen;
      draw();
    };
  }

  const caption = find("#matrix .quiet");
  if (cells.size > 0) {
    const binned = ranksPerCell > 1 ? ` Each row and each column is the sum of ${count(ranksPerCell)} ranks.` : "";
    caption.append("Sends, gathers, scatters and all-to-alls, over the whole run. ");
    caption.append("Broadcasts, reductions and NCCL are not in it.", binned);
    keepDrawn(draw);
  } else {
    for (const part of ["canvas", ".scale", ".buttons"]) find(`#matrix ${part}`).hidden = true;
    caption.append("No rank sent a message to another. Broadcasts, reductions and NCCL are in the table of calls.");
  }
}
