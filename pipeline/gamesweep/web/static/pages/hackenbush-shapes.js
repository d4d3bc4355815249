// The curves of a Hackenbush drawing, on a sheet whose y runs down to the ground.

export const [MARGIN, SOIL] = [14, 40];
const SPACING = 38;
const PETAL = 170;
const SAMPLES = 24;

export const placesOf = ({ points, size }) => points.map(([x, height]) => [x, size[1] - height]);

/** Each line with its cubic curve. Parallel lines fan out, and loops open like petals. */
export function curvesOf(view) {
  const places = placesOf(view);
  const pairOf = ({ ends }) => String(ends.toSorted());
  const bundles = Map.groupBy(view.lines, pairOf);
  return view.lines.map((line) => {
    const bundle = bundles.get(pairOf(line));
    const [from, to] = line.ends.toSorted().map((end) => places[end]);
    const rank = bundle.indexOf(line);
    const offset = rank - (bundle.length - 1) / 2;
    const isGrounded = line.ends.every((end) => !view.points[end][1]);
    if (line.ends[0] === line.ends[1]) {
      return {
        ...line,
        labelAt: 0.5,
        curve: petal(from, offset, isGrounded ? 2.6 / bundle.length : 1.08),
      };
    }
    const arch = (rank + 2) * Math.sign(from[0] - to[0]);
    const curve = bow(from, to, SPACING * (isGrounded ? arch : offset));
    return { ...line, curve, labelAt: 0.5 + 0.12 * offset };
  });
}

function bow([x, y], [u, v], bulge) {
  const scale = (bulge * 4) / 3 / (Math.hypot(u - x, v - y) || 1);
  const at = (share) => [
    x + (u - x) * share - (v - y) * scale,
    y + (v - y) * share + (u - x) * scale,
  ];
  return [[x, y], at(0.2), at(0.8), [u, v]];
}

function petal([x, y], offset, angle) {
  const width = Math.min(angle, 1.08);
  const at = (side) => {
    const heading = (offset + side * 0.47) * width;
    return [x + PETAL * Math.sin(heading), y - PETAL * Math.cos(heading)];
  };
  return [[x, y], at(-1), at(1), [x, y]];
}

/** The sheet with its soil, and any curve that bulges beyond it. */
export function viewBoxOf(view) {
  const [width, height] = view.size;
  const corners = [
    [0, 0],
    [width, height + SOIL - MARGIN],
  ];
  const places = [...corners, ...curvesOf(view).flatMap(({ curve }) => samplesOf(curve))];
  const [xs, ys] = [0, 1].map((axis) => places.map((place) => place[axis]));
  const [left, top] = [Math.min(...xs) - MARGIN, Math.min(...ys) - MARGIN];
  return [left, top, Math.max(...xs) + MARGIN - left, Math.max(...ys) + MARGIN - top].join(" ");
}

export const pathOf = ([start, ...rest]) => `M${start}C${rest.join(" ")}`;

export function pointOn(curve, t) {
  const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t ** 2 * (1 - t), t ** 3];
  return [0, 1].map((axis) => weights.reduce((sum, weight, k) => sum + weight * curve[k][axis], 0));
}

export const samplesOf = (curve) =>
  Array.from({ length: SAMPLES - 1 }, (_, k) => pointOn(curve, (k + 1) / SAMPLES));
