import { html, svg, update } from "../dom.js";

// A line about each page, and its emblem as [class, path] strokes on a sheet of 120 by 80.
const CARDS = {
  hackenbush: [
    "Cut lines from a drawing, and see the number that it is worth.",
    [
      ["ink", "M20 72h80"],
      ["green", "M60 72V48"],
      ["blue", "M60 48 40 28V8"],
      ["red", "M60 48 80 28l16 2M80 28V8"],
      ["ink dots", "M60 48h0M40 28h0M80 28h0"],
    ],
  ],
  "lights-out": [
    "Turn every light off, in the fewest presses.",
    [
      ["dark tiles", "M36 16h0M84 16h0M36 64h0M84 64h0"],
      ["gold tiles", "M60 16h0M36 40h0M60 40h0M84 40h0M60 64h0"],
    ],
  ],
  subtraction: [
    "Take tokens from a heap. Any set of moves falls into a period.",
    [
      ["pale tiles", "M36 56h0M60 56h0M108 56h0"],
      ["dark tiles", "M12 56h0M84 56h0"],
      ["blue", "M108 36Q60-4 14 36m0-10v10h10"],
    ],
  ],
  roses: [
    "Pick one rose, or two of different colours. Unsolved from six colours on.",
    [
      ["green", "M34 72V40M60 72V24M86 72V34"],
      ["red blooms", "M34 36h0"],
      ["gold blooms", "M60 20h0"],
      ["blue blooms", "M86 30h0"],
    ],
  ],
  sprouts: [
    "Join spots by hand, and the computer draws back. With Brussels and Antwerp.",
    [
      ["ink", "M22 46C30 4 70 4 72 40S30 84 22 46M72 40q14-16 32 0"],
      ["green dots", "M22 46h0M72 40h0M104 40h0M48 14h0"],
    ],
  ],
  "col-snort": [
    "Colour the vertices of a graph, shunning your own colour or the other.",
    [
      ["ink", "M28 18h64L60 62 28 18"],
      ["blue blooms", "M28 18h0"],
      ["red tiles", "M92 18h0"],
      ["pale blooms", "M60 62h0"],
    ],
  ],
  tables: [
    "Ask the stored sweeps and the shipped records in SQL, and plot the answer.",
    [
      ["ink", "M18 8v64h88"],
      ["blue", "M30 62 50 56 66 46 82 32 98 10"],
      ["blue dots", "M30 62h0M50 56h0M66 46h0M82 32h0M98 10h0"],
    ],
  ],
};

export function mountHome(root, pages) {
  const cards = pages.map(({ name, title }) => {
    const [line, strokes] = CARDS[name];
    const paths = strokes.map(([kind, d]) => svg("path", { class: kind, d }));
    const emblem = svg(
      "svg",
      { class: "emblem", viewBox: "0 0 120 80", "aria-hidden": "true" },
      paths,
    );
    return html(
      "a",
      { class: "card", href: `#/${name}` },
      emblem,
      html("h2", {}, title),
      html("p", {}, line),
    );
  });
  const lead =
    "Play a friend or a perfect opponent, and ask who is winning. A position lives in the address, so a link shares it.";
  update(
    root,
    html(
      "div",
      { class: "title" },
      html("h1", {}, "Combinatorial games, solved as you play"),
      html("p", { class: "rules" }, lead),
    ),
    html("div", { class: "cards" }, cards),
  );
}
