/* A large corpus's traps and criteria are not in the theme's index. This finds them, and lists them below its results. */

rubricary.searchFullText = (address) => {
  const MOST = 20;
  const field = document.querySelector(".md-search__input");
  if (!field) return;
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const list = make("ol", { className: "md-search-result__list rb-found" });
  let tasks;

  async function load() {
    const rows = await (await fetch(new URL(address, rubricary.root))).json();
    return rows.map(([url, title, brief, rest]) => {
      const indexed = `${title} ${brief}`.toLowerCase();
      return { url, title, rest, indexed, all: `${indexed} ${rest.toLowerCase()}` };
    });
  }

  function item({ url, title, rest }, words) {
    const parts = rest.split(" · ");
    const part = parts.find((text) => words.some((word) => text.toLowerCase().includes(word)));
    const article = make("article", { className: "md-search-result__article md-typeset" }, make("h1", {}, title), part ?? "");
    article.dataset.mdScore = 0;
    const link = make("a", { className: "md-search-result__link", href: new URL(url, rubricary.root), tabIndex: -1 }, article);
    return make("li", { className: "md-search-result__item" }, link);
  }

  async function find() {
    const known = await (tasks ??= load());
    const words = field.value.toLowerCase().split(/\s+/).filter(Boolean);
    const has = (text) => words.every((word) => text.includes(word));
    const found = known.filter((task) => has(task.all) && !has(task.indexed));
    list.replaceChildren(...found.slice(0, MOST).map((task) => item(task, words)));
    document.querySelector(".md-search-result").append(list);
  }

  field.addEventListener("input", find);
  field.form.addEventListener("reset", () => list.replaceChildren());
};
