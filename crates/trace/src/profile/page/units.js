// Times, sizes and counts, written as units.rs writes them for the terminal.

const count = (number) => number.toLocaleString("en-US");
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const duration = (seconds) => (seconds > 0 ? scaled(seconds * 1e6, 1000, ["µs", "ms", "s"]) : "0");
const size = (bytes) => (bytes < 1024 ? `${bytes} B` : scaled(bytes / 1024, 1024, ["KiB", "MiB", "GiB", "TiB"]));
const percent = (part, whole) => `${whole > 0 ? Math.round((100 * part) / whole) : 0}%`;

// `value` to three digits, in the first of `units` in which it is less than `step`.
function scaled(value, step, [unit, ...larger]) {
  if (larger.length > 0 && Math.round(value) >= step) return scaled(value / step, step, larger);
  const digits = value < 99.95 ? value.toFixed(value < 9.995 ? 2 : 1) : count(Math.round(value));
  return `${digits} ${unit}`;
}

// The smallest of 1, 2, 5, 10, 20, … that is at least `least`, for the ticks of an axis.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => step >= least);
}
