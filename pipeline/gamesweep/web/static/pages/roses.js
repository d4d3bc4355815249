import { button, counted, menu, textField } from "../controls.js";
import { classes, html, svg } from "../dom.js";
import { conventionChoice } from "../game.js";

const GARDENS = ["3,4,5", "2,2,2,2", "1,3,5,7,9", "2,3,4,5,6,7", "1,1,2,3,5,8,13"];
const MOST_DRAWN = 14;
const MOST_NAMED = 8;
const HUES = 7;

export const showsAnalysis = true;

export function create(match) {
  let picked = [];
  let pickedIn = null; // A choice lapses with the view that it was made in.

  const chosen = () => (pickedIn === match.view ? picked : []);
  const named = (key) => [...key].join(" and ");

  function pick(name) {
    const before = chosen();
    picked = before.includes(name)
      ? before.filter((each) => each !== name)
      : [...before.slice(-1), name];
    pickedIn = match.view;
    match.render();
  }

  function rose(kind) {
    const petals = [0, 72, 144, 216, 288].map((turn) =>
      svg("circle", { cy: -9, r: 9, transform: `rotate(${turn})` }),
    );
    const heart = svg("path", { d: "M0 0a2.5 2.5 0 1 1 3 3a5.5 5.5 0 1 1 1-10a9 9 0 0 1 5 9" });
    return svg("svg", { class: classes("rose", kind), viewBox: "-20 -20 40 40" }, petals, heart);
  }

  function bed({ name, roses, start }, index) {
    const isPicked = chosen().includes(name);
    const [left, places] = [roses, start].map((count) => Math.min(Number(count), MOST_DRAWN));
    const drawn = Array.from({ length: places }, (_, k) =>
      rose(k >= left ? "taken" : isPicked && k === left - 1 && "picked"),
    );
    const content = [
      html("b", {}, name),
      html("span", { class: "flowers" }, drawn, Number(roses) > left && "…"),
      html("span", { class: "tally" }, roses),
    ];
    return button(content, () => pick(name), {
      class: `bed hue${index % HUES}`,
      "aria-pressed": String(isPicked),
      "aria-label": `Colour ${name}, ${counted(roses, "rose")}`,
      disabled: roses === "0" || !match.isPersonsTurn,
    });
  }

  function tools() {
    const key = chosen().toSorted().join("");
    const winning = match.winning();
    const label = key ? `Take from ${named(key)}` : "Take";
    const wins = winning
      .slice(0, MOST_NAMED)
      .map((each) => button(`★ ${named(each)}`, () => match.move(each), { class: "wins" }));
    return [
      button(label, () => match.move(key), { class: "move primary", disabled: !key }),
      wins.length > 0 && [html("span", { class: "key" }, "Winning moves:"), wins],
      winning.length > MOST_NAMED &&
        html("span", { class: "key" }, `and ${winning.length - MOST_NAMED} more`),
    ];
  }

  const setUp = () => [
    textField("Roses of each colour", match.state.garden, (garden) => match.setUp({ garden })),
    menu(
      "Examples",
      GARDENS.map((each) => [each, each]),
      match.state.garden,
      (garden) => match.setUp({ garden }),
    ),
    conventionChoice(match),
  ];

  return {
    board: () => html("div", { class: "garden" }, match.view.beds.map(bed)),
    tools,
    setUp,
    help: () => "Choose one colour or two, then press Take.",
  };
}
