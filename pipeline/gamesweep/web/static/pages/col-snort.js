import { choice, menu, pressable, textField, token } from "../controls.js";
import { classes, html, svg } from "../dom.js";

const GRAPHS = [
  "path:7",
  "cycle:8",
  "star:6",
  "wheel:6",
  "complete:5",
  "bipartite:3x4",
  "grid:3x4",
  "caterpillar:3,2,3",
];
const UNIT = 100;
const COLOURS = ["blue", "red"];

/** Blue's shape is a disc, and Red's a square. */
function shape(side, size, kind) {
  const attributes = { class: classes(kind, COLOURS[side]) };
  if (side !== 1) return svg("circle", { ...attributes, r: size });
  return svg("rect", {
    ...attributes,
    x: -size,
    y: -size,
    width: 2 * size,
    height: 2 * size,
    rx: 4,
  });
}

export function create(match) {
  function drawVertex({ name, place, owner, open }) {
    const { side, names } = match.view;
    const wins = match.winning().includes(name);
    const canColour = open[side] && match.isPersonsTurn;
    const keptFor = open[0] !== open[1] ? open.indexOf(true) : null;
    const isClosed = owner == null && !open.includes(true);
    const label = `Vertex ${name}${keptFor == null ? "" : `, only for ${names[keptFor]}`}${wins ? ", wins" : ""}`;
    return svg(
      "g",
      {
        "data-key": `vertex-${name}`,
        class: classes(
          "vertex",
          canColour && "legal",
          owner != null && "owned",
          isClosed && "closed",
        ),
        transform: `translate(${place.map((value) => value * UNIT)})`,
        onclick: () => match.move(name),
        ...(canColour && pressable(`vertex-${name}`, label, () => match.move(name))),
      },
      svg("circle", { class: "halo", r: 38 }),
      owner != null ? shape(owner, 26, "stone") : shape(keptFor, 24, "vacant"),
      svg("text", {}, isClosed ? "✕" : name),
      wins && svg("text", { class: "star", x: 27, y: -27 }, "★"),
    );
  }

  function board() {
    const { vertices, edges } = match.view;
    const places = vertices.map(({ place }) => place.map((value) => value * UNIT));
    const [[left, width], [top, height]] = [0, 1].map((axis) => {
      const values = places.length ? places.map((place) => place[axis]) : [0];
      const [low, high] = [Math.min(...values), Math.max(...values)];
      const span = Math.max(high - low + UNIT, [4.5, 3][axis] * UNIT);
      return [(low + high - span) / 2, span];
    });
    return svg(
      "svg",
      {
        class: "sheet",
        viewBox: `${left} ${top} ${width} ${height}`,
        role: "group",
        "aria-label": "The graph",
      },
      svg("path", {
        class: "links",
        d: edges.map(([u, v]) => `M${places[u]}L${places[v]}`).join(""),
      }),
      vertices.map(drawVertex),
    );
  }

  const tools = () => [
    match.view.names.map((name, side) =>
      html("span", { class: "key hollow" }, token(side, true), `only ${name} may colour`),
    ),
    html("span", { class: "key" }, "✕ nobody may"),
  ];

  const setUp = () => [
    choice(
      "Rules",
      [
        ["col", "Col"],
        ["snort", "Snort"],
      ],
      match.state.rule,
      (rule) => match.setUp({ rule }),
    ),
    textField("Graph", match.state.graph, (graph) => match.setUp({ graph })),
    menu(
      "Named graphs",
      GRAPHS.map((each) => [each, each]),
      match.state.graph,
      (graph) => match.setUp({ graph }),
    ),
  ];

  const help = () =>
    "Click a vertex to colour it, or Tab to it and press Enter. " +
    "The analysis marks the winning moves ★.";

  return { board, tools, setUp, help };
}
