/* Sorting any table, and filtering the list of tasks. Both live in the URL, so that a view can be shared. */

(() => {
  const PAGE = 200;
  const collator = new Intl.Collator("en", { numeric: true });
  // As in the leaderboard's breakdowns, which link here.
  const fold = (name) => name.toLowerCase().replaceAll("&", "and");
  const same = (a, b) => fold(a) === fold(b);

  /** A cell with no score sorts last, whichever way the column runs. */
  function sortValue(cell) {
    if (cell.dataset.sort !== undefined) return Number(cell.dataset.sort);
    return cell.dataset.status ? null : cell.textContent.trim() || null;
  }

  function sorted(rows, column, direction) {
    const compare = (a, b) => (typeof a === "number" && typeof b === "number" ? a - b : collator.compare(a, b));
    return rows
      .map((row) => [sortValue(row.cells[column]), row])
      .sort(([a], [b]) => (a === null || b === null ? (a === null) - (b === null) : direction * compare(a, b)))
      .map(([, row]) => row);
  }

  function hasStatus(row, status) {
    if (status === "unreadable" && "unreadable" in row.dataset) return true;
    return [...row.cells].some((cell) => cell.dataset.status === status);
  }

  function matches(row, { q, tier, domain, tool, status }) {
    const text = q && `${row.cells[0].textContent} ${row.dataset.tier} ${row.dataset.domain}`.toLowerCase();
    return (
      (!q || q.toLowerCase().split(/\s+/).every((word) => text.includes(word))) &&
      (!tier || same(row.dataset.tier, tier)) &&
      (!domain || same(row.dataset.domain, domain)) &&
      (!tool || row.dataset.tools.split("|").some((name) => same(name, tool))) &&
      (!status || hasStatus(row, status))
    );
  }

  function enhance(table) {
    const [body, ...others] = table.tBodies;
    const rows = [body, ...others].flatMap((group) => [...group.rows]);
    others.forEach((group) => group.remove());
    const heads = [...table.tHead.rows[0].cells];
    const form = table.matches(".rb-tasks") ? document.querySelector(".rb-filters") : null;
    const fields = [...(form?.elements ?? [])];
    const clear = document.querySelector("[data-clear]");
    const more = Object.assign(document.createElement("button"), { type: "button", className: "rb-button rb-more" });
    const asked = new URLSearchParams(location.search);
    let sort = asked.get("sort") ?? "";
    let limit = PAGE;

    function show() {
      const descending = sort.startsWith("-");
      const column = heads.findIndex((head) => head.dataset.key === sort.replace(/^-/, ""));
      const filters = Object.fromEntries(fields.map((field) => [field.name, field.value]));
      const chosen = form ? rows.filter((row) => matches(row, filters)) : rows;
      const shown = (column < 0 ? chosen : sorted(chosen, column, descending ? -1 : 1)).slice(0, limit);
      // Rows that are put back are styled and laid out again.
      const isAsShown = shown.length === body.rows.length && shown.every((row, index) => row === body.rows[index]);
      if (!isAsShown) body.replaceChildren(...shown);
      heads.forEach((head, index) => (head.ariaSort = index !== column ? null : descending ? "descending" : "ascending"));
      more.hidden = chosen.length <= limit;
      more.textContent = `Show the other ${(chosen.length - limit).toLocaleString("en")}`;
      if (!form) return;
      const total = `${rows.length.toLocaleString("en")} task${rows.length === 1 ? "" : "s"}`;
      clear.hidden = !fields.some((field) => field.value);
      clear.previousElementSibling.textContent = clear.hidden ? total : `${chosen.length.toLocaleString("en")} of ${total}`;
    }

    function change() {
      const url = new URL(location);
      for (const [name, value] of [...fields.map((field) => [field.name, field.value]), ["sort", sort]]) {
        if (value) url.searchParams.set(name, value);
        else url.searchParams.delete(name);
      }
      history.replaceState(history.state, "", url);
      show();
    }

    for (const head of heads) {
      const button = Object.assign(document.createElement("button"), { type: "button", textContent: head.textContent });
      head.replaceChildren(button);
      head.addEventListener("click", () => {
        sort = sort === head.dataset.key ? `-${sort}` : head.dataset.key;
        change();
      });
    }
    if (form) {
      for (const field of fields) {
        const value = asked.get(field.name) ?? "";
        // A shared link may ask for what this version lacks: it then shows no task, rather than all of them.
        const offered = [...(field.options ?? [])].find((option) => same(option.value, value));
        if (field.options && !offered) field.add(new Option(value, value));
        field.value = offered?.value ?? value;
      }
      form.addEventListener("input", change);
      form.addEventListener("submit", (event) => event.preventDefault());
      clear.addEventListener("click", () => (form.reset(), change()));
    }
    (table.closest(".rb-scroll") ?? table).after(more);
    more.addEventListener("click", () => ((limit = Infinity), show()));
    window.addEventListener("beforeprint", () => more.click());
    show();
    table.dataset.ready = "";
  }

  // A browser does not scroll to a cell that is partly in view, even if the first column covers the rest.
  document.addEventListener("focusin", ({ target }) => {
    if (target.matches?.(".rb-scroll :focus-visible")) target.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  rubricary.onPage(() => document.querySelectorAll(".rb [data-sortable]:not([data-ready])").forEach(enhance));
})();
