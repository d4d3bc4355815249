// Drawing, moving and erasing. Each is a gesture from one place to another: a drag, two taps, or
// two presses of Enter with the arrow keys in between.

import { ARROWS } from "../controls.js";
import { distance, nearest, pointerPlace, svg } from "../dom.js";
import { placesOf } from "./hackenbush-shapes.js";

const REACH = 36;
const KEY_STEP = 40;

export class Editor {
  tool = "B"; // A colour, "move" or "erase".
  #from = null;
  #cursor = null;
  #hasTravelled = false;

  /** `lineAt(place)` finds the line that a place is on. */
  constructor(match, lineAt) {
    this.match = match;
    this.lineAt = lineAt;
  }

  choose(tool) {
    [this.tool, this.#from] = [tool, null];
    this.match.render();
  }

  /** The view, with the point that is being moved where the cursor is. */
  preview() {
    const { view } = this.match;
    if (this.tool !== "move" || !this.#from) return view;
    return {
      ...view,
      points: view.points.with(this.#pointAt(this.#from), this.#toPoint(this.#cursor)),
    };
  }

  overlay() {
    const ring = ([cx, cy], kind) => svg("circle", { class: kind, cx, cy, r: 18 });
    const isDrawing = this.#from && this.tool !== "move";
    return svg(
      "g",
      {},
      isDrawing &&
        svg("path", { class: `line draft ${this.tool}`, d: `M${this.#from}L${this.#cursor}` }),
      isDrawing && ring(this.#from, "anchor"),
      this.#cursor && ring(this.#cursor, "cursor"),
    );
  }

  handlers() {
    const following = (step) => (event) => {
      this.#goTo(pointerPlace(event));
      step?.(event);
      this.match.render();
    };
    return {
      tabindex: 0,
      onpointerdown: following((event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        this.#press();
      }),
      onpointermove: following(),
      onpointerup: following(() => this.#from && this.#hasTravelled && this.#press()),
      onpointercancel: () => this.choose(this.tool),
      onfocus: () =>
        (this.#cursor ??= [400, this.match.view.size[1]]) && queueMicrotask(this.match.render),
      onkeydown: (event) => this.#key(event),
    };
  }

  #key(event) {
    const arrow = ARROWS[event.key];
    if (arrow) this.#goTo(this.#cursor.map((value, axis) => value + KEY_STEP * arrow[axis]));
    else if (event.key === "Enter" || event.key === " ") this.#press();
    else if (event.key === "Escape") this.#from = null;
    else return;
    event.preventDefault();
    this.match.render();
  }

  #goTo(place) {
    const { size } = this.match.view;
    this.#cursor = place.map((value, axis) => Math.min(Math.max(value, 0), size[axis]));
    this.#hasTravelled ||= this.#from && distance(this.#from, this.#cursor) > REACH;
  }

  #press() {
    const [from, to] = [this.#from, this.#cursor];
    this.#from = null;
    if (this.tool === "erase") this.#erase(to);
    else if (!from) this.#begin(to);
    else if (this.#hasTravelled && this.tool === "move") this.#move(from, to);
    else if (this.#hasTravelled) this.#draw(from, to, this.tool);
  }

  #begin(place) {
    const known = placesOf(this.match.view)[this.#pointAt(place)];
    if (known || this.tool !== "move") [this.#from, this.#hasTravelled] = [known ?? place, false];
  }

  #pointAt(place, view = this.match.view) {
    const places = placesOf(view);
    return nearest(places.keys(), (index) => distance(places[index], place), REACH);
  }

  #toPoint([x, y]) {
    const height = this.match.view.size[1] - y;
    return [Math.round(x), height < REACH ? 0 : Math.round(height)];
  }

  #draw(from, to, colour) {
    this.#change((drawing) => {
      const ends = [from, to].map(
        (place) => this.#pointAt(place, drawing) ?? drawing.points.push(this.#toPoint(place)) - 1,
      );
      drawing.lines.push({ ends, colour });
    });
  }

  /** A point that is dropped on another merges with it. */
  #move(from, to) {
    this.#change((drawing) => {
      const moved = this.#pointAt(from, drawing);
      const target = this.#pointAt(to, drawing) ?? moved;
      if (target === moved) drawing.points[moved] = this.#toPoint(to);
      for (const line of drawing.lines)
        line.ends = line.ends.map((end) => (end === moved ? target : end));
    });
  }

  #erase(place) {
    if (!this.lineAt(place)) return;
    this.#change((drawing) => {
      const key = this.lineAt(place)?.key;
      drawing.lines = drawing.lines.filter((line) => line.key !== key);
    });
  }

  #change(edit) {
    this.match.setUp((view) => {
      const drawing = structuredClone(view);
      edit(drawing);
      const lines = drawing.lines.map(({ ends, colour }) => ends.join("-") + colour);
      return { points: drawing.points.join(";"), lines: lines.join(",") };
    });
  }
}
