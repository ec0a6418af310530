/* Reads the data, fills in the totals, and starts the cards. */
"use strict";

/**
 * @param {Game} game
 * @param {Findings} findings
 */
function showTotals({ report, files }, findings) {
  const raw = sum(files, (file) => file.raw);
  const packed = sum(files, (file) => file.packed);
  const groups = report.findings.filter(isDuplicate);
  const { errors, warnings, notes, references } = report.summary;
  /** @type {(label: string, figure: Child, remark: string, level?: string) => HTMLElement} */
  const total = (label, figure, remark, level = "") =>
    element(
      "div",
      `card ${level}`,
      element("dt", "", label),
      element("dd", "figure", figure),
      element("dd", "faint", remark),
    );
  const inCode = report.named_by_game > 0 ? `, ${formatNumber(report.named_by_game)} by the game` : "";
  select("#totals").append(
    total(
      "Files",
      formatNumber(files.length),
      formatCount(references + report.named_by_game, "reference") + inCode,
    ),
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
      button("", () => findings.visit(), formatCount(errors, "error")),
      `${formatCount(warnings, "warning")}, ${formatCount(notes, "note")}`,
      errors > 0 ? "error" : "",
    ),
  );
}

/** @param {CheckReport} report */
function showFooter({ version, summary }) {
  const silenced = [
    summary.allowed > 0 && `${formatCount(summary.allowed, "finding")} silenced by --allow.`,
    summary.known > 0 && `${formatCount(summary.known, "finding")} already in the baseline.`,
  ];
  select("footer").textContent = [`Made by Larder ${version}.`, ...silenced].filter(Boolean).join(" ");
}

/** @param {Sizes} sizes */
function addSearchAndKeys(sizes) {
  const box = /** @type {HTMLInputElement} */ (select("#search"));
  address.watch(["search"], (view) => (box.value = view.search));

  // Keys typed while a search runs are answered together by the next.
  let waiting = 0;
  let visits = 0;
  const search = () => address.go({ search: box.value, skip: "", open: "" }, `typing ${visits}`);
  box.addEventListener("focus", () => visits++);
  box.addEventListener("input", () => {
    cancelAnimationFrame(waiting);
    waiting = requestAnimationFrame(search);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== box && !address.view.file) {
      event.preventDefault();
      box.focus();
    } else if (event.key === "Escape") {
      event.preventDefault();
      if (address.view.file) {
        address.go({ file: "" });
      } else if (address.view.search) {
        address.go({ search: "" });
      } else {
        sizes.zoomOut();
      }
    }
  });
}

/**
 * Says where the result of each change of view is, the most particular first.
 * @param {Findings} findings
 */
function addResults(findings) {
  /** @param {string} selector */
  const shown = (selector) => [...document.querySelectorAll(selector)].find((each) => each.checkVisibility());
  address.reveal(["open"], (view, before) => findings.newlyOpened(view, before));
  address.reveal(["variant"], () => shown(".variant .detail")?.parentElement);
  address.reveal(["dead"], (view) => Boolean(view.dead) && shown("#dead-findings > *"));
  address.reveal(["level", "code"], () => select("#findings"));
  address.reveal(["waste"], () => select("#duplicates"));
  address.reveal(["folder", "by", "extension", "skip", "size", "type", "use"], () => select("#sizes"));
  address.reveal(["search"], (view) => {
    const cards = ["#findings:has(.finding, .more:not([hidden]))", "#listing:has(.entry, .more:not([hidden]))"];
    const matching = cards.flatMap((card) => shown(card) ?? []);
    return Boolean(view.search) && !matching.some(startsInView) && (matching[0] ?? select("#findings"));
  });
}

function start() {
  const game = new Game(JSON.parse(select("#data").textContent ?? ""));
  const title = visible(game.report.title);
  document.title = `${title} · Larder report`;
  select("#title").textContent = title;
  const findings = new Findings(game);
  showTotals(game, findings);
  showFooter(game.report);
  addSearchAndKeys(new Sizes(game.report, game.files));
  addUnused(game);
  addVariants(game);
  addCopies(game);
  addFileDialog(game);
  addResults(findings);
  address.start();
}

start();
