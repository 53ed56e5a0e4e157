// The tables of ranks and of calls. A click on a heading sorts by its column.
{
  const MAX_ROWS = 200;

  // A column has a `title`, a `cell` that gives a row's content, and may have a `key` to sort by.
  function table(section, columns, rows, firstColumn, legend) {
    const headings = columns.map((column) => {
      const title = [...(column.colour ? [swatch(column.colour)] : []), column.title];
      const content = column.key ? [element("button", { onclick: () => sortBy(column) }, ...title)] : title;
      return element("th", { className: column.className ?? "", scope: "col" }, ...content);
    });
    const body = element("tbody");
    find(`${section} table`).append(element("thead", {}, element("tr", {}, ...headings)), body);

    function sortBy(column) {
      const heading = headings[columns.indexOf(column)];
      const ascends = heading.ariaSort ? heading.ariaSort === "descending" : column.ascends;
      headings.forEach((other) => (other.ariaSort = null));
      heading.ariaSort = ascends ? "ascending" : "descending";
      const order = (a, b) => (column.key(a) > column.key(b)) - (column.key(a) < column.key(b));
      const sorted = [...rows].sort((a, b) => (ascends ? order(a, b) : order(b, a)));
      const cell = (row, { className = "", cell }) => element("td", { className }, ...[cell(row)].flat());
      const line = (row) => element("tr", {}, ...columns.map((column) => cell(row, column)));
      body.replaceChildren(...sorted.slice(0, MAX_ROWS).map(line));
    }
    sortBy(columns.find((column) => column.title === firstColumn));

    const cut = `These are the first ${MAX_ROWS} of ${count(rows.length)} rows. Click a heading to sort them all.`;
    find(`${section} .quiet`).append([...(rows.length > MAX_ROWS ? [cut] : []), ...legend].join(" "));
  }

  // Bars side by side, each given as its colour and its share of the cell.
  function chart(parts) {
    const bar = ([name, share]) => element("i", { style: `width: ${100 * share}%; background: var(--${name})` });
    return element("div", {}, ...parts.map(bar));
  }

  const largest = (rows, key) => rows.reduce((most, row) => Math.max(most, key(row)), 1e-9);
  const ifGpu = (column) => (data.uses_gpu ? [column] : []);

  const working = (rank) => rank.seconds - rank.startup_seconds;
  const longestRun = largest(data.ranks, working);
  const part = (title, colour, field) => ({
    title,
    colour,
    key: (rank) => rank[field],
    cell: (rank) => [duration(rank[field]), element("small", {}, percent(rank[field], working(rank)))],
  });
  const host = { title: "Node", className: "text", ascends: true, key: (it) => it.host, cell: (it) => it.host };
  const hosts = new Set(data.ranks.map((rank) => rank.host));
  const rankColumns = [
    {
      title: "Rank",
      ascends: true,
      key: ({ rank }) => rank,
      cell: ({ rank }) => (culprits.has(rank) ? element("b", { title: "The others wait for it" }, `▸ ${rank}`) : rank),
    },
    ...(hosts.size > 1 ? [host] : []),
    {
      title: "",
      className: "chart",
      cell: (rank) =>
        chart([
          ["mpi", rank.mpi_seconds / longestRun],
          ["gpu-call", rank.gpu_call_seconds / longestRun],
          ["elsewhere", rank.elsewhere_seconds / longestRun],
        ]),
    },
    part("In MPI", "mpi", "mpi_seconds"),
    ...ifGpu(part("In GPU calls", "gpu-call", "gpu_call_seconds")),
    part("Elsewhere", "elsewhere", "elsewhere_seconds"),
    { title: "Start-up", key: (rank) => rank.startup_seconds, cell: (rank) => duration(rank.startup_seconds) },
    ...ifGpu(part("On the device", null, "device_seconds")),
  ];
  const rankLegend = [...data.ranks_legend, ...(hosts.size === 1 ? [`The job ran on ${[...hosts][0]}.`] : [])];
  table("#ranks", rankColumns, data.ranks, data.ranks.length > MAX_ROWS ? "Elsewhere" : "Rank", rankLegend);

  const calls = data.calls.filter((call) => call.count > 0 && call.kind !== "startup");
  const costliest = largest(calls, (call) => call.seconds);
  const colourOf = (call) => (call.kind === "gpu" ? "gpu-call" : call.kind);
  const text = (title, field, hint) => ({
    title,
    className: "text",
    ascends: true,
    key: (call) => call[field],
    cell: (call) => element("span", { title: call[hint] ?? "" }, call[field]),
  });
  const number = (title, field, format) => ({
    title,
    key: (call) => call[field],
    cell: (call) => (call[field] > 0 ? format(call[field]) : ""),
  });
  const callColumns = [
    text("Name", "name", "name"),
    text("Where", "at", "file"),
    { title: "", className: "chart", cell: (call) => chart([[colourOf(call), call.seconds / costliest]]) },
    number("Time", "seconds", duration),
    ...ifGpu(number("On the device", "device_seconds", duration)),
    number("Count", "count", count),
    number("Bytes", "bytes", size),
  ];
  const callLegend = ["Summed over the ranks, without start-up.", ...ifGpu("A kernel's time is that on the device.")];
  table("#calls", callColumns, calls, "Time", callLegend);
  find("#calls").hidden = calls.length === 0;
}
