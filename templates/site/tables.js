// Sorts, filters and prints tables. Every table reads well without this.
"use strict";
(() => {
  const FEWEST_SORTABLE_ROWS = 3;
  /** The stylesheet gives a table of this many rows a window of its own. */
  const FEWEST_FILTERED_ROWS = 26;
  /** The pixels across the narrower of A4 and Letter, less margins. */
  const PRINTED_WIDTH = 680;

  /**
   * The number that a cell starts with, or NaN.
   * @param {HTMLTableCellElement | undefined} cell
   */
  function numberIn(cell) {
    const text = (cell?.querySelector("[data-fig]") ?? cell)?.textContent ?? "";
    const plain = text.replaceAll(",", "").replaceAll("−", "-").replace(/\p{Sc}/u, "").trim();
    const fraction = /^(\d+)\/(\d+)$/.exec(plain);
    if (fraction) return Number(fraction[1]) / Number(fraction[2]);
    const size = ["kB", "MB", "GB"].findIndex((unit) => plain.endsWith(`\u00a0${unit}`));
    return parseFloat(plain) * 1000 ** (size + 1);
  }

  /**
   * Cells without a number go last, whichever the direction.
   * @param {HTMLTableCellElement} heading @param {number} direction
   * @returns {(a: HTMLTableRowElement, b: HTMLTableRowElement) => number}
   */
  function byColumn(heading, direction) {
    const collator = new Intl.Collator(undefined, { numeric: true });
    return (a, b) => {
      const [first, second] = [a.cells[heading.cellIndex], b.cells[heading.cellIndex]];
      if (!heading.classList.contains("num")) {
        return direction * collator.compare(first?.textContent ?? "", second?.textContent ?? "");
      }
      const [x, y] = [numberIn(first), numberIn(second)];
      return Number(isNaN(x)) - Number(isNaN(y)) || direction * (x - y) || 0;
    };
  }

  /**
   * Each press of a heading goes on: ascending, descending, as written. A total stays last.
   * @param {HTMLTableElement} table
   */
  function makeSortable(table) {
    const body = table.tBodies[0];
    if (!body || body.rows.length < FEWEST_SORTABLE_ROWS) return;
    const asWritten = [...body.querySelectorAll(":scope > tr:not(.total)")].filter((row) => row instanceof HTMLTableRowElement);
    const headings = [...(table.tHead?.querySelectorAll("th") ?? [])];
    for (const heading of headings) {
      const button = Object.assign(document.createElement("button"), { type: "button", title: "Sort" });
      button.append(...heading.childNodes);
      heading.append(button);
      button.addEventListener("click", () => {
        const was = heading.ariaSort;
        for (const other of headings) other.removeAttribute("aria-sort");
        if (was === "descending") return body.prepend(...asWritten);
        heading.ariaSort = was ? "descending" : "ascending";
        body.prepend(...[...asWritten].sort(byColumn(heading, was ? -1 : 1)));
      });
    }
  }

  /**
   * Adds a field that hides the rows which lack any of its words.
   * @param {HTMLTableElement} table
   */
  function makeFilterable(table) {
    const rows = [...(table.tBodies[0]?.rows ?? [])];
    if (rows.length < FEWEST_FILTERED_ROWS) return;
    /** @param {string} text */
    const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("−", "-").toLowerCase();
    const texts = rows.map((row) => fold([...row.cells].map((cell) => cell.textContent).join(" ")));
    const input = Object.assign(document.createElement("input"), { type: "search", placeholder: "Filter the rows", ariaLabel: "Filter the rows" });
    const count = Object.assign(document.createElement("span"), { role: "status", textContent: `${rows.length} rows` });
    const bar = Object.assign(document.createElement("p"), { className: "filter" });
    bar.append(input, count);
    table.parentElement?.before(bar);
    input.addEventListener("input", () => {
      const words = fold(input.value).split(/\s+/).filter(Boolean);
      rows.forEach((row, at) => (row.hidden = !words.every((word) => texts[at]?.includes(word))));
      const shown = rows.filter((row) => !row.hidden).length;
      count.textContent = words.length > 0 ? `${shown} of ${rows.length} rows match “${input.value.trim()}”` : `${rows.length} rows`;
    });
  }

  /** Names each row of a view as search does, as in `row:1.17`, before any are sorted. */
  function nameRows() {
    for (const [tableAt, table] of document.querySelectorAll("main > .view table").entries()) {
      table.querySelectorAll("tbody tr").forEach((row, at) => (row.id ||= `row:${tableAt + 1}.${at + 1}`));
    }
  }

  function showNamedRow() {
    document.querySelector("tr.found")?.classList.remove("found");
    const row = document.getElementById(location.hash.slice(1));
    if (!(row instanceof HTMLTableRowElement)) return;
    row.closest("details")?.setAttribute("open", "");
    row.hidden = false;
    row.classList.add("found");
    row.scrollIntoView({ block: "center" });
  }

  /**
   * The columns in groups that each fit across a page. Every group starts with those that name the row.
   * @param {HTMLTableElement} table
   */
  function columnGroups(table) {
    table.style.width = "min-content";
    const widths = [...(table.rows[0]?.cells ?? [])].map((cell) => cell.getBoundingClientRect().width);
    table.style.width = "";
    const labels = Math.max(1, table.tBodies[0]?.rows[0]?.querySelectorAll("th").length ?? 0);
    const naming = [...widths.keys()].slice(0, labels);
    /** @param {number[]} columns */
    const widthOf = (columns) => columns.reduce((sum, at) => sum + (widths[at] ?? 0), 0);
    let group = [...naming];
    const groups = [group];
    for (let at = labels; at < widths.length; at++) {
      if (group.length > labels && widthOf([...group, at]) > PRINTED_WIDTH) {
        group = [...naming];
        groups.push(group);
      }
      group.push(at);
    }
    return groups;
  }

  /**
   * Paper cannot scroll, so a table that is too wide is printed in parts.
   * @param {HTMLTableElement} table
   */
  function splitForPrint(table) {
    if (table.querySelector("[colspan], [rowspan]")) return;
    const groups = columnGroups(table);
    if (groups.length < 2) return;
    const parts = groups.map((columns, at) => {
      const part = /** @type {HTMLTableElement} */ (table.cloneNode(true));
      for (const row of part.rows) {
        row.removeAttribute("id");
        row.replaceChildren(...[...row.cells].filter((_, column) => columns.includes(column)));
      }
      part.createCaption().append(` (part ${at + 1} of ${groups.length})`);
      part.classList.add("printed-part");
      return part;
    });
    table.after(...parts);
  }

  const tables = [...document.querySelectorAll(".scroll > table")].filter((table) => table instanceof HTMLTableElement);
  nameRows();
  for (const table of tables) {
    if (table.classList.contains("sortable")) makeSortable(table);
    makeFilterable(table);
  }
  showNamedRow();
  addEventListener("hashchange", showNamedRow);
  addEventListener("beforeprint", () => {
    const folded = [...document.querySelectorAll("details")].filter((details) => !details.open);
    folded.forEach((details) => (details.open = true));
    tables.forEach(splitForPrint);
    const restore = () => {
      folded.forEach((details) => (details.open = false));
      document.querySelectorAll(".printed-part").forEach((part) => part.remove());
    };
    addEventListener("afterprint", restore, { once: true });
  });
})();
