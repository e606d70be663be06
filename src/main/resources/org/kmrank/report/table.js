// A table that can be sorted, walked by keyboard and saved. Only one page of rows is ever laid out.

/** The keys of the reader's place in a list, which a new list outdates. */
const LIST_PLACE = ["show", "page"];

/**
 * rows() gives the rows to list, and depends on these keys of the state. A column is { label, hint, value(row), show(value, row),
 * isText, wraps, isOptional, descends }; without a value it can't be sorted.
 *
 * With a selection of { keyOf(row), rowOf(key), first(rows) } one row is current: that of the state, which need not be in the
 * list, or else the first. With a list of { name, ids(row), columns: [[header, value(row)]] } the rows can be copied and saved.
 */
class Table {
  constructor({ noun, columns, keys, rows, pageSize = 15, selection, list }) {
    Object.assign(this, { noun, columns: present(columns), pageSize, selection });
    this.rows = derived([...keys, "sort", "order"], () => this.sorted(rows()));
    /** Those on which the current row depends. */
    this.keys = [...keys, "sort", "order", "show"];
    this.heads = this.columns.map((column) => element("th", { scope: "col", class: Table.classOf(column), title: column.hint },
      column.value ? element("button", { onclick: () => this.sortBy(column) }, column.label) : column.label));
    this.body = element("tbody", { onkeydown: (event) => this.walk(event) });
    this.position = element("span", { class: "quiet", role: "status" });
    this.pagers = [["Previous", -1], ["Next", 1]].map(([text, step]) =>
      element("button", { onclick: () => update({ page: 1 + this.within(this.page + step) }) }, text));
    this.node = element("div", {},
      element("div", { class: "scrolls" }, element("table", {}, element("thead", {}, element("tr", {}, this.heads)), this.body)),
      element("div", { class: "pager" }, this.position, list && this.listButtons(list), this.pagers));
    views.push(derived([...this.keys, "page"], () => this.draw()));
  }

  static classOf = ({ isText, wraps, isOptional }) => present([isText && "text", wraps && "wraps", isOptional && "optional"]).join(" ");

  listButtons({ name, ids, columns }) {
    const lines = () => this.rows().map((row) => columns().map(([, value]) => value(row)));
    return [
      copyButton("Copy ids", () => tabulated(this.rows().map(ids))),
      element("button", { onclick: () => saveTable(name(), [columns().map(([header]) => header), ...lines()]) }, "Save list"),
    ];
  }

  get current() {
    return this.selection && (this.selection.rowOf(state.show) ?? this.selection.first(this.rows()));
  }

  sortBy(column) {
    const descends = state.sort === column.label ? state.order !== "descending" : column.descends;
    update({ sort: column.label, order: descends ? "descending" : undefined, page: 1 });
  }

  /** Rows without a value come last either way, and ties keep their first order. */
  sorted(rows) {
    const { value, isText } = this.columns.find((column) => column.label === state.sort) ?? {};
    if (!value) return rows;
    const compare = isText ? new Intl.Collator("en", { numeric: true }).compare : d3.ascending;
    const sign = state.order === "descending" ? -1 : 1;
    const isKnown = ({ key }) => (isText ? key !== "" : !isNaN(key));
    const keyed = rows.map((row) => ({ row, key: value(row) }));
    return keyed.filter(isKnown).sort((a, b) => sign * compare(a.key, b.key)).concat(keyed.filter((one) => !isKnown(one))).map(({ row }) => row);
  }

  walk(event) {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: this.pageSize, PageUp: -this.pageSize, Home: -Infinity, End: Infinity, Enter: 0, " ": 0 }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const place = this.page * this.pageSize + event.target.sectionRowIndex + step;
    this.select(this.rows()[Math.max(0, Math.min(this.rows().length - 1, place))], "walk");
  }

  select(row, gesture) {
    update({ show: this.selection.keyOf(row), page: undefined, at: this.node.closest("section").id }, gesture);
    this.body.querySelector("[aria-current=true]").focus();
  }

  within = (page) => Math.max(0, Math.min(Math.ceil(this.rows().length / this.pageSize) - 1, page));

  draw() {
    const [rows, current] = [this.rows(), this.current];
    this.page = this.within(state.page > 0 ? Math.floor(state.page) - 1 : Math.floor(rows.indexOf(current) / this.pageSize));
    const from = this.page * this.pageSize;
    const shown = rows.slice(from, from + this.pageSize);
    const tabStop = shown.includes(current) ? current : shown[0];
    this.body.replaceChildren(...shown.map((row) => this.line(row, row === tabStop, row === current)));
    this.heads.forEach((head, i) => (head.ariaSort = this.columns[i].label !== state.sort ? null : state.order === "descending" ? "descending" : "ascending"));
    const isPaged = rows.length > this.pageSize;
    this.position.textContent = (isPaged ? `${whole(from + 1)}–${whole(from + shown.length)} of ` : "") + counted(rows.length, this.noun);
    this.pagers.forEach((button, i) => {
      button.hidden = !isPaged;
      button.ariaDisabled = this.page === this.within([0, Infinity][i]);
    });
  }

  line(row, isTabStop, isCurrent) {
    const cells = this.columns.map((column) => {
      const value = column.value?.(row);
      return element("td", { class: Table.classOf(column), "data-label": column.label },
        column.show ? column.show(value, row) : column.isText ? value : digits(value));
    });
    const selectable = { tabindex: isTabStop ? 0 : -1, "aria-current": isCurrent && "true", onclick: () => this.select(row) };
    return element("tr", this.selection ? selectable : {}, cells);
  }
}
