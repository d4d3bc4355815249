// The frame round every game's board: rules, whose turn it is, undo, set-up and analysis.
//
// A game's `create(match)` returns its parts: `board()`, `setUp()` and `help()`, and if it likes
// `status()`, `tools()` and `below()`.

import { button, card, choice, note, progress, row, toggle, token } from "./controls.js";
import { classes, html, update } from "./dom.js";
import { Match } from "./match.js";

export function mountGame(root, { name, title }, game, state) {
  let lastRefusal = null;
  const match = new Match(name, () => {
    root.setAttribute("aria-busy", String(match.isBusy));
    const content = match.view ? layout(match, parts) : unloaded(match, game);
    const rules = html("p", { class: "rules" }, match.view?.rules);
    update(root, html("div", { class: "title" }, html("h1", {}, title), rules), content);
    // On a phone the field that was refused may be a screen away from the message.
    if (match.action.refusal !== lastRefusal && (lastRefusal = match.action.refusal)) {
      root.querySelector(".refusal").scrollIntoView({ block: "nearest" });
    }
  });
  match.showsAnalysis = game.showsAnalysis ?? false;
  const parts = game.create(match);
  match.load({ ...game.start?.(state), ...state });
  return () => match.close();
}

function unloaded(match, game) {
  const fresh = button("Start a new game", () => match.load({ ...game.start?.({}) }));
  return card(null, progress(match.action), match.action.refusal && row(fresh));
}

function layout(match, parts) {
  const { view } = match;
  const undo = button("Undo", () => match.undo(), { disabled: !match.canUndo });
  const restart = button("Restart", () => match.restart(), { disabled: !view.turns });
  const turn = html(
    "div",
    { class: "turn" },
    html(
      "p",
      { class: classes("status", view.winner != null && "over"), role: "status" },
      parts.status?.() ?? duelStatus(view),
    ),
    row(undo, restart),
  );
  const stage = html(
    "section",
    { class: "card stage" },
    turn,
    html("div", { class: "news" }, news(match)),
    html("div", { class: "board" }, parts.board()),
    parts.tools && html("div", { class: "row tools" }, parts.tools()),
  );
  const setUp = card("Game", parts.setUp(), view.names && opponents(match));
  const side = html("aside", {}, analysis(match), setUp, card("How to play", note(parts.help())));
  return html("div", { class: "game" }, stage, side, parts.below?.());
}

function nameOf(view, side) {
  const isComputer = Number(view.state.computer) === side + 1;
  return view.names[side] + (isComputer ? " (computer)" : "");
}

function duelStatus(view) {
  const side = view.winner ?? view.side;
  const verb = view.winner != null ? "wins!" : view.computerToMove ? "is thinking…" : "to move";
  return [token(side, view.partizan), `${nameOf(view, side)} ${verb}`];
}

/** The one line that matters most just now. */
function news(match) {
  const { action, reply, view } = match;
  if (action.refusal) return progress(action);
  if (reply.refusal) {
    return [progress(reply), button("Let it guess a move", () => match.guess())];
  }
  const slow = [action, reply].find((inquiry) => inquiry.isLate);
  if (slow) return progress(slow);
  const stuck = view.winner != null && `${view.names[view.side]} has no move.`;
  return html("p", { role: "status" }, [view.said, stuck].filter(Boolean).join(" "));
}

function opponents(match) {
  const [first, second] = match.view.names;
  const options = [
    ["0", "Off"],
    ["1", first],
    ["2", second],
  ];
  return [
    "first" in match.state &&
      choice(
        "First move",
        [
          ["blue", "Blue"],
          ["red", "Red"],
        ],
        match.state.first,
        (first) => match.setUp({ first }),
      ),
    choice("Computer", options, match.state.computer, (computer) => match.adjust({ computer })),
  ];
}

export function conventionChoice(match) {
  const options = [
    ["0", "Normal"],
    ["1", "Misère"],
  ];
  return choice("Play", options, match.state.misere, (misere) => match.setUp({ misere }));
}

function analysis(match) {
  const isShown = match.showsAnalysis;
  const show = toggle("Show analysis", isShown, (isOn) => match.showAnalysis(isOn));
  const head = html("div", { class: "turn" }, html("h2", {}, "Analysis"), show);
  return html(
    "section",
    { class: classes("card analysis", isShown && "shown") },
    head,
    isShown && findings(match),
  );
}

function findings({ analysis, view }) {
  if (view.winner != null) return note("The game is over.");
  if (!analysis.answer) return progress(analysis) ?? note("After the computer's move.");
  const { verdict, facts, command } = analysis.answer;
  const listed = facts.map(([name, fact]) => [html("dt", {}, name), html("dd", {}, fact)]);
  return [
    html("p", { class: "verdict", role: "status" }, verdict),
    html("dl", {}, listed),
    html("code", { class: "command", tabindex: 0 }, command),
  ];
}
