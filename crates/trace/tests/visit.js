// Uses the profile's page as a reader would, and writes down what was in sight.
{
  const seen = { errors: [] };
  addEventListener("error", (event) => seen.errors.push(event.message));
  addEventListener("securitypolicyviolation", (event) => seen.errors.push(event.blockedURI));

  const one = (selector) => document.querySelector(selector);
  const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
  const tooltip = () => texts("#tooltip div");
  // Chromium dumps the page before its next frame, so this has it drawn at once.
  const draw = () => dispatchEvent(new Event("resize"));

  function press(selector, ...keys) {
    for (const key of keys) one(selector).dispatchEvent(new KeyboardEvent("keydown", { key }));
    draw();
  }

  function hasColour(selector, name) {
    const canvas = one(selector);
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const hex = getComputedStyle(canvas).getPropertyValue(name).trim();
    const wanted = [1, 3, 5].map((index) => parseInt(hex.substr(index, 2), 16));
    return data.some((_, index) => index % 4 === 0 && wanted.every((value, at) => data[index + at] === value));
  }

  function useTimeline() {
    const axisAfter = (...keys) => (press("#lanes", ...keys), one("#axis").toDataURL());
    const [first, zoomed, panned, reset] = [axisAfter(), axisAfter("w", "w"), axisAfter("d"), axisAfter("0")];
    Object.assign(seen, { zooms: zoomed !== first, pans: panned !== zoomed, resets: reset === first });

    one("#show-all").click();
    draw();
    seen.hasBars = hasColour("#lanes", "--startup");
    press("#lanes", ...Array(40).fill("ArrowLeft"));
    seen.callsOfRank0 = [];
    while (seen.callsOfRank0.length < 40 && seen.callsOfRank0.at(-1)?.[0] !== "MPI_Finalize") {
      seen.callsOfRank0.push(tooltip().slice(0, 2));
      press("#lanes", "ArrowRight");
    }

    press("#lanes", "Escape");
    const [box, init] = [one("#lanes").getBoundingClientRect(), lanes[0].bars[0]];
    const point = { clientX: box.left + view.x((init.start + init.end) / 2), clientY: box.top + lanes[0].top + 5 };
    one("#lanes").dispatchEvent(new PointerEvent("pointermove", point));
    seen.underPointer = tooltip()[0];
  }

  addEventListener("load", () => {
    try {
      seen.title = one("h1").textContent;
      seen.paper = getComputedStyle(document.body).backgroundColor;
      seen.places = texts("#calls td:nth-child(2)");
      one("#calls th:last-child button").click();
      seen.sortedBytes = texts("#calls td:last-child");
      useTimeline();
      seen.hasCells = hasColour("#matrix canvas", "--most");
      press("#matrix canvas", "ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight");
      seen.cell = tooltip();
      seen.foreign = document.querySelectorAll("[src], [href], main script").length;
      seen.overflows = document.documentElement.scrollWidth > innerWidth;
    } catch (error) {
      seen.errors.push(error.stack);
    }
    document.body.appendChild(document.createElement("xmp")).textContent = JSON.stringify(seen);
  });
}
