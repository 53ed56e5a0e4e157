const grid = document.getElementById("grid");
const rows = [...grid.tBodies[0].rows];

const search = document.getElementById("search");
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
search.hidden = false;
search.addEventListener("input", () => {
  for (const row of rows) row.hidden = !folded(row.cells[0].textContent).includes(folded(search.value));
});

// A cell with no score sorts below a zero.
const points = (cell) => Number(cell.dataset.key || -1);
const collator = new Intl.Collator(undefined, { numeric: true });
const compare = (one, other) =>
  "key" in one.dataset ? points(one) - points(other) : collator.compare(one.textContent, other.textContent);

grid.tHead.addEventListener("click", (event) => {
  const heading = event.target.closest("th");
  if (!heading) return;
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  grid.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  rows.sort((one, other) => sign * compare(one.cells[heading.cellIndex], other.cells[heading.cellIndex]));
  grid.tBodies[0].append(...rows);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") location.hash = "closed";
});
