/* Reads the data, fills in the totals, and joins the cards to the search box. */
"use strict";

function showTotals(report, files) {
  const raw = sum(files, (file) => file.raw);
  const packed = sum(files, (file) => file.packed);
  const groups = report.findings.filter(isDuplicate);
  const { errors, warnings, notes, references } = report.summary;
  const total = (label, figure, remark, level = "") =>
    element(
      "div",
      `card ${level}`,
      element("dt", "", label),
      element("dd", "figure", figure),
      element("dd", "faint", remark),
    );
  select("#totals").append(
    total("Files", formatNumber(files.length), `with ${formatCount(references, "reference")}`),
    total("Raw", formatSize(raw), "as the game reads them"),
    total(
      report.estimated ? "Packed, estimated" : "Packed",
      formatSize(packed),
      raw > 0 ? `${Math.round((100 * packed) / raw)}% of raw` : "",
    ),
    total(
      "Wasted on copies",
      formatSize(sum(groups, (group) => group.bytes)),
      `in ${formatCount(groups.length, "group")}`,
    ),
    total(
      "Findings",
      formatCount(errors, "error"),
      `${formatCount(warnings, "warning")}, ${formatCount(notes, "note")}`,
      errors > 0 ? "error" : "",
    ),
  );
}

function showFooter({ version, summary }) {
  const silenced = [
    summary.allowed > 0 && `${formatCount(summary.allowed, "finding")} silenced by --allow.`,
    summary.known > 0 && `${formatCount(summary.known, "finding")} already in the baseline.`,
  ];
  select("footer").textContent = [`Made by Larder ${version}.`, ...silenced].filter(Boolean).join(" ");
}

function start() {
  const report = JSON.parse(select("#data").textContent);
  const files = readFiles(report.files);
  const box = select("#search");
  const search = (query) => {
    box.value = query;
    applySearch();
  };
  const sizes = new Sizes(report, files, search);
  const cards = [new Findings(report, search), new Duplicates(report, search)];

  function applySearch() {
    const matches = matcher(box.value);
    const found = report.findings.filter((finding) => !box.value || matches(foldedText(finding)));
    sizes.filter(matches);
    cards.forEach((card) => card.filter(found));
  }

  // Keys typed while a search runs are answered together by the next.
  let waiting = 0;
  box.addEventListener("input", () => {
    cancelAnimationFrame(waiting);
    waiting = requestAnimationFrame(applySearch);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== box) {
      event.preventDefault();
      box.focus();
    } else if (event.key === "Escape" && box.value) {
      search("");
    } else if (event.key === "Escape") {
      sizes.zoomOut();
    }
  });

  document.title = `${visible(report.title)} · Larder report`;
  select("#title").textContent = visible(report.title);
  showTotals(report, files);
  showFooter(report);
  applySearch();
}

start();
