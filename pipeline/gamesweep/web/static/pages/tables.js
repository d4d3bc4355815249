import { writeAddress } from "../address.js";
import { Inquiry } from "../api.js";
import {
  button,
  card,
  choice,
  counted,
  menu,
  note,
  progress,
  row,
  sentence,
  toggle,
} from "../controls.js";
import { classes, html, update } from "../dom.js";

const PLOTS = {
  records: "Record periods",
  periods: "Distribution of periods",
  heatmap: "Heat map",
  roses: "A slice of the table",
  nullities: "Nullities",
};
const CHARTS = [
  ["points", "Points"],
  ["line", "Line"],
  ["bars", "Bars"],
];

export function mountTables(root, given) {
  const state = { table: "", sql: "", plot: "", chart: "", x: "", y: "", log: "", ...given };
  const inquiries = Array.from({ length: 5 }, () => new Inquiry(render));
  const [catalogue, result, plot, chart, download] = inquiries;
  const images = new Map();
  const editor = () => root.querySelector("textarea");

  function ask(inquiry, question, changes = {}) {
    writeAddress("tables", Object.assign(state, changes));
    return inquiry.ask(`tables/${question}`, { state });
  }

  async function run(sql) {
    editor().value = sql;
    chart.clear();
    download.clear();
    const columns = (await ask(result, "rows", { sql }))?.columns;
    if (!columns) return;
    const names = columns.map(({ name }) => name);
    if (!names.includes(state.x)) state.x = names[0];
    if (!names.includes(state.y))
      state.y = columns.findLast((each) => each.numeric)?.name ?? names[0];
    if (state.chart) ask(chart, "chart");
    render();
  }

  function open({ table, sql }, figures = {}) {
    plot.clear();
    Object.assign(state, { table, plot: figures.plot ?? "", chart: figures.chart ?? "" });
    if (sql) run(sql);
    render();
  }

  async function save() {
    const file = await ask(download, "csv");
    if (!file) return;
    const href = URL.createObjectURL(file);
    html("a", { href, download: "query.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  function image(inquiry, alt) {
    if (!inquiry.answer) return progress(inquiry);
    if (images.get(inquiry)?.blob !== inquiry.answer) {
      URL.revokeObjectURL(images.get(inquiry)?.src);
      images.set(inquiry, { blob: inquiry.answer, src: URL.createObjectURL(inquiry.answer) });
    }
    return html("img", { class: "figure", src: images.get(inquiry).src, alt });
  }

  function listing() {
    if (!catalogue.answer) return card("In the store", progress(catalogue));
    const { store, tables, records } = catalogue.answer;
    const item = (entry) =>
      toggle(entry.table.split(".").at(-1), entry.table === state.table, () => open(entry));
    const empty = sentence(
      "No tables yet. Try `gamesweep sweep subtraction --max-move 20`, and reload.",
    );
    return [
      card(
        "In the store",
        note(store),
        tables.length ? html("div", { class: "list" }, tables.map(item)) : note(empty),
      ),
      card("Shipped with gamesweep", html("div", { class: "list" }, records.map(item))),
    ];
  }

  function description() {
    const { tables = [], records = [] } = catalogue.answer ?? {};
    const entry = [...tables, ...records].find(({ table }) => table === state.table);
    if (!entry) return html("div", { hidden: true });
    if (entry.error) return card(entry.table, progress({ refusal: { message: entry.error } }));
    const extent =
      entry.noun &&
      `${counted(entry.items_done, entry.noun, entry.noun)}, ${entry.complete ? "complete" : "unfinished"}.`;
    const meanings = entry.columns.map(({ name, type, meaning }) => [
      html("dt", {}, html("code", {}, name)),
      html("dd", {}, meaning || type),
    ]);
    const plots = entry.plots.map((kind) =>
      toggle(PLOTS[kind] ?? kind, state.plot === kind, (isOn) =>
        redraw(plot, "plot", { plot: isOn ? kind : "" }),
      ),
    );
    return card(
      entry.table,
      html("p", {}, `${entry.title}. `, extent),
      html(
        "details",
        {},
        html("summary", {}, "Columns"),
        html("dl", {}, meanings),
        html("code", { class: "command" }, entry.command),
      ),
      plots.length > 0 && row(plots),
      image(plot, `${PLOTS[state.plot]} of ${entry.table}`),
    );
  }

  /** Ask for the plot or the chart again, unless the changes switch it off. */
  function redraw(inquiry, name, changes) {
    writeAddress("tables", Object.assign(state, changes));
    inquiry.clear();
    if (state[name]) ask(inquiry, name);
    render();
  }

  function query() {
    const onkeydown = (event) =>
      event.key === "Enter" && (event.ctrlKey || event.metaKey) && run(editor().value);
    return card(
      "Query",
      html("textarea", {
        rows: 3,
        spellcheck: "false",
        "aria-label": "SQL",
        placeholder: "select …",
        onkeydown,
      }),
      row(
        button("Run", () => run(editor().value), { class: "primary" }),
        button("Download CSV", save, { disabled: !result.answer }),
        html("span", { class: "key" }, "Ctrl-Enter runs it."),
      ),
      progress(download),
      result.answer ? grid(result.answer) : progress(result),
    );
  }

  function grid({ columns, rows, more, warnings }) {
    const kind = (k, cell) => classes(columns[k].numeric && "number", cell === null && "null");
    const head = columns.map(({ name }, k) => html("th", { class: kind(k), scope: "col" }, name));
    const body = rows.map((cells) =>
      html(
        "tr",
        {},
        cells.map((cell, k) => html("td", { class: kind(k, cell) }, cell ?? "NULL")),
      ),
    );
    const table = html(
      "table",
      {},
      html("thead", {}, html("tr", {}, head)),
      html("tbody", {}, body),
    );
    return [
      warnings.map((message) => progress({ refusal: { message } })),
      html("div", { class: "grid", tabindex: 0, role: "region", "aria-label": "Result" }, table),
      note(
        more
          ? `The first ${rows.length} rows. The CSV file has them all.`
          : counted(rows.length, "row"),
      ),
    ];
  }

  function charting() {
    const columns = result.answer.columns.map(({ name }) => [name, name]);
    const change = (changes) => redraw(chart, "chart", changes);
    return card(
      "Chart",
      row(
        choice("Style", [["", "None"], ...CHARTS], state.chart, (chart) => change({ chart })),
        menu("Across", columns, state.x, (x) => change({ x })),
        menu("Up", columns, state.y, (y) => change({ y })),
        toggle("Log scale", state.log === "1", (isOn) => change({ log: isOn ? "1" : "" })),
      ),
      image(chart, `${state.y} by ${state.x}`),
    );
  }

  function render() {
    root.setAttribute("aria-busy", String(inquiries.some((inquiry) => inquiry.waiting)));
    const lead =
      "Read-only SQL, in DuckDB's dialect. A stored table's counts are in TABLE_summary.";
    const work = html(
      "div",
      { class: "work" },
      description(),
      query(),
      result.answer && charting(),
    );
    update(
      root,
      html(
        "div",
        { class: "title" },
        html("h1", {}, "Tables"),
        html("p", { class: "rules" }, lead),
      ),
      html("div", { class: "library" }, html("aside", {}, listing()), work),
    );
  }

  ask(catalogue, "catalogue").then((found) => {
    if (!found) return;
    const entries = [...found.tables, ...found.records];
    const first = entries.find(({ table }) => table === state.table) ?? entries[0];
    if (state.sql) run(state.sql);
    else if (first && !editor().value) open(first, state);
    if (state.plot) ask(plot, "plot");
  });
  return () => inquiries.forEach((inquiry) => inquiry.clear());
}
