// Searches the index that search-index.js defines, which unlike a fetched file loads from disk too.
"use strict";
(() => {
  /** @typedef {{kind: string, title: string, href: string, text: string}} Entry */

  const MOST_RESULTS = 50;
  const EXCERPT = 180;
  const input = document.getElementById("search");
  const status = document.getElementById("search-status");
  const results = document.getElementById("search-results");
  if (!(input instanceof HTMLInputElement) || !input.form || !status || !results) return;

  /**
   * Plain spellings find typeset ones: `3.5x` finds 3.5×, `-2` finds −2, and `1229` finds 1,229.
   * @param {string} text
   */
  const fold = (text) =>
    text
      .normalize("NFKD")
      .replace(/\p{M}|(?<=\d),(?=\d{3})/gu, "")
      .replace(/[−–—‐]/g, "-")
      .replaceAll("×", "x")
      .replaceAll("’", "'")
      .toLowerCase();

  /**
   * Whether a text has a word, or a number that rounds to it.
   * @param {string} text @param {string} word
   */
  function holds(text, word) {
    if (text.includes(word)) return true;
    const [, digits, decimals, unit] = /^(\d+\.(\d{1,9}))([%x]?)$/.exec(word) ?? [];
    if (!decimals) return false;
    const numbers = [...text.matchAll(/(\d+\.\d+)([%x]?)/g)];
    return numbers.some(([, number, its]) => (!unit || its === unit) && Number(number).toFixed(decimals.length) === digits);
  }

  /** @type {Entry[]} */
  const entries = Reflect.get(window, "RECOUNT_INDEX") ?? [];
  const index = entries.map((entry) => ({ entry, title: fold(entry.title), text: fold(entry.text) }));

  /**
   * Those that hold every word; findings and matches in a title come first.
   * @param {string[]} words
   */
  function find(words) {
    return index
      .filter(({ title, text }) => words.every((word) => holds(title, word) || holds(text, word)))
      .map(({ entry, title, text }) => ({
        entry,
        at: text.indexOf(words[0] ?? ""),
        score: words.filter((word) => title.includes(word)).length + Number(entry.kind === "Finding") - Number(entry.kind === "Row") / 2,
      }))
      .sort((a, b) => b.score - a.score);
  }

  /** @param {string} tag @param {Record<string, string>} properties */
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  /** @param {{entry: Entry, at: number}} match */
  function result({ entry, at }) {
    const start = at < EXCERPT / 2 ? 0 : entry.text.lastIndexOf(" ", at - EXCERPT / 4) + 1;
    const end = start + EXCERPT;
    const excerpt = (start > 0 ? "…" : "") + entry.text.slice(start, end) + (end < entry.text.length ? "…" : "");
    const item = document.createElement("li");
    item.append(
      element("a", { href: entry.href, textContent: entry.title }),
      element("span", { className: "tag", textContent: entry.kind }),
      element("p", { className: "note", textContent: excerpt }),
    );
    return item;
  }

  const search = () => {
    const words = fold(input.value).split(/\s+/).filter(Boolean);
    const found = words.length > 0 ? find(words) : [];
    results.replaceChildren(...found.slice(0, MOST_RESULTS).map(result));
    const cut = found.length > MOST_RESULTS ? `; these are the first ${MOST_RESULTS}` : "";
    status.textContent = words.length > 0 ? `${found.length} found${cut}.` : "";
  };

  input.form.hidden = false;
  input.form.addEventListener("submit", (event) => event.preventDefault());
  input.addEventListener("input", () => {
    search();
    // The address follows the query, so that it can be shared.
    history.replaceState(null, "", input.value ? `?${new URLSearchParams({ q: input.value })}` : location.pathname);
  });
  input.value ||= new URLSearchParams(location.search).get("q") ?? "";
  input.focus();
  search();
})();
