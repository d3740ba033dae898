/* On a published version: stay on the same page when switching, and say what has changed since. */

(() => {
  const versionRoot = (version) => new URL(`../${encodeURIComponent(version)}/`, rubricary.root);
  const path = () => location.pathname.slice(rubricary.root.pathname.length);

  /** The same page in another version, or else the nearest one above it. */
  async function counterpart(root) {
    for (let wanted = path(); wanted; wanted = wanted.replace(/[^/]*\/?$/, "")) {
      const url = new URL(`./${wanted}`, root);
      if ((await fetch(url, { method: "HEAD" })).ok) return wanted === path() ? url + location.search + location.hash : url.href;
    }
    return root.href;
  }

  /** Compares this page's fingerprints with those of the same page in the latest version. */
  async function changesSince(url) {
    const here = document.querySelector(".rb [data-rubric]")?.dataset;
    if (!here) return "";
    let page = await rubricary.fetchPage(url);
    const moved = page?.querySelector("[data-moved]");
    if (moved) page = await rubricary.fetchPage(new URL(moved.getAttribute("href"), url));
    const latest = page?.querySelector(".rb [data-rubric]")?.dataset;
    if (!latest) return `This ${here.score ? "grade" : "task"} is not in the latest version.`;
    const news = [];
    if (latest.score !== here.score) news.push(`This grade has changed since: it is now ${latest.score}.`);
    else if (latest.marks !== here.marks) news.push("This grade's marks or evidence have changed since; its score has not.");
    if (latest.rubric !== here.rubric) news.push("The rubric has changed since.");
    return news.join(" ") || (here.score ? "This grade and its rubric are unchanged." : "Its scoring is unchanged.");
  }

  async function announce() {
    const version = document.querySelector(".rb-version")?.dataset.version;
    const article = document.querySelector(".md-content__inner");
    if (!version || rubricary.root.pathname.endsWith("/latest/") || document.querySelector(".rb-outdated")) return;
    const response = await fetch(new URL("../versions.json", rubricary.root));
    const latest = response.ok && (await response.json()).find((entry) => entry.aliases.includes("latest"));
    if (!latest || latest.version === version) return;
    const root = versionRoot("latest");
    const [href, news] = await Promise.all([counterpart(root), changesSince(new URL(`./${path()}`, root))]);
    const link = Object.assign(document.createElement("a"), { href, textContent: `Go to the latest, ${latest.title}` });
    link.target = "_self";
    const text = document.createElement("p");
    text.append(Object.assign(document.createElement("b"), { textContent: `This is version ${version}, an old one.` }), ` ${news} `, link);
    const banner = Object.assign(document.createElement("div"), { className: "rb rb-alert rb-warning rb-outdated", role: "status" });
    banner.append(text);
    article.prepend(banner);
  }

  // Material's selector finds the same page only through a sitemap, which needs the site's address.
  document.addEventListener(
    "click",
    async (event) => {
      const link = event.target.closest?.(".md-version__link");
      if (!link || event.metaKey || event.ctrlKey) return;
      event.preventDefault();
      event.stopPropagation();
      location.href = await counterpart(new URL(link.href)).catch(() => link.href);
    },
    true,
  );
  // Offline, or with no other version in reach, the page stands as it is.
  rubricary.onPage(() => announce().catch(() => {}));
})();
