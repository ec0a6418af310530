/* The card of findings. */
"use strict";

/**
 * As `larder check` prints it.
 * @param {Finding} finding
 */
function linesOf({ level, code, message, advice, places }) {
  const each = places.map((place) => `${formatPlace(place)} ${place.note ?? ""}`.trimEnd());
  const details = [...(each.length > 1 ? each : []), advice].map((line) => `    ${line}`);
  return [`${formatPlace(places[0])}: ${level}: ${message} [${code}]`, ...details];
}

/**
 * @param {Finding} finding
 * @param {string} where
 */
function renderFinding({ level, code, message, bytes }, where) {
  const summary = element(
    "summary",
    "",
    element("span", "level", level),
    element("span", "path", where),
    element("span", "faint", bytes > 0 && `${formatSize(bytes)} · `, code),
    element("span", "message", message),
  );
  return element("details", `finding ${level}`, summary);
}

/**
 * A row gets its advice, places and names when it is first opened.
 * @param {Game} game
 * @param {Finding} finding
 * @param {HTMLElement} row
 */
function addDetail(game, finding, row) {
  if (row.querySelector(".detail")) {
    return;
  }
  const { advice, places, names, paths } = finding;
  const detail = element(
    "div",
    "detail",
    element("p", "advice", advice),
    headed("Where", rows(places, (place) => game.renderPlace(place))),
    headed("Names", rows(names, (name) => element("span", "path", name))),
    headed("Files", rows(paths, (path) => game.renderPath(path))),
    element(
      "p",
      "actions",
      copyButton(() => linesOf(finding)),
      paths.length > 0 && copyButton(() => paths, "Copy paths"),
    ),
  );
  row.append(detail);
}

/** @param {View} view */
const openKeys = (view) => view.open.split(".").filter(Boolean);

class Findings {
  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    this.all = game.report.findings;
    /** @type {Map<Finding, HTMLDetailsElement>} those that are on the page */
    this.rows = new Map();
    /** @type {Set<Finding>} */
    this.open = new Set();
    /** @type {Finding[]} what the filters let through, on the page yet or not */
    this.listed = [];

    this.addLevels();
    this.addCodes();
    select("#findings .bar").append(copyButton(() => this.listed.flatMap(linesOf)));
    select("#filtered").onclick = () => address.go({ level: "", code: "" });
    select("#dead").onclick = () => address.go(address.view.dead ? { dead: "", open: "" } : { dead: "shown" });
    select("#unchecked").append(...game.report.summary.unchecked.map((text) => element("li", "", text)));

    address.watch(["open"], (view) => this.showOpen(view));
    address.watch(["search", "level", "code", "dead"], (view) => this.show(view));
  }

  addLevels() {
    const levels = ["error", "warning", "note"].map((level) => ({
      value: level,
      label: formatCount(this.all.filter((finding) => finding.level === level).length, level),
      tone: `var(--${level})`,
    }));
    addChoices(select("#levels"), "level", levels, { open: "" });
  }

  addCodes() {
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const { code } of this.all) {
      counts.set(code, (counts.get(code) ?? 0) + 1);
    }
    const codes = /** @type {HTMLSelectElement} */ (select("#codes"));
    codes.add(new Option("All codes", ""));
    counts.forEach((count, code) => codes.add(new Option(`${code} (${formatNumber(count)})`, code)));
    codes.addEventListener("change", () => address.go({ code: codes.value, open: "" }));
    address.watch(["code"], (view) => (codes.value = view.code));
  }

  /** Takes the reader to the errors, or to all findings if there are none. */
  visit() {
    address.go({ search: "", code: "", open: "", level: this.game.report.summary.errors > 0 ? "error" : "" });
    focusOn(select("#live-findings"));
    bringIntoView(select("#findings"));
  }

  /**
   * The row that this step has opened; or the word that there is none to open.
   * @param {View} view
   * @param {View} before
   */
  newlyOpened(view, before) {
    const key = openKeys(view).findLast((each) => !openKeys(before).includes(each));
    const finding = key && findByKey(this.all, key);
    return finding ? this.rows.get(finding) : Boolean(key) && select("#lost");
  }

  /** @param {View} view */
  showOpen(view) {
    const found = openKeys(view).map((key) => findByKey(this.all, key));
    this.open = new Set(found.flatMap((finding) => finding ?? []));
    select("#lost").hidden = found.every(Boolean);
    if ([...this.open].every((finding) => this.rows.has(finding))) {
      this.rows.forEach((row, finding) => this.unfold(finding, row));
    } else {
      this.show(view);
    }
  }

  /**
   * An open finding is listed whatever the filters, which in a link may be another report's.
   * @param {View} view
   */
  show(view) {
    const matching = new Set(this.game.findingsWith(view.search));
    /** @param {Finding} finding */
    const isChosen = (finding) =>
      matching.has(finding) &&
      (!view.level || finding.level === view.level) &&
      (!view.code || finding.code === view.code);
    /** @param {Finding} finding */
    const isFolded = (finding) => finding.dead && finding.level !== "error";
    const chosen = this.all.filter((finding) => this.open.has(finding) || isChosen(finding));
    const live = chosen.filter((finding) => !isFolded(finding));
    const folded = chosen.filter(isFolded);
    const unfolded = folded.filter((finding) => view.dead || this.open.has(finding));
    const filtered = view.search ? matching.size - chosen.filter((each) => matching.has(each)).length : 0;
    this.listed = [...live, ...unfolded];

    const total = this.all.length;
    select("#findings h2 .count").textContent =
      formatNumber(this.listed.length) + (this.listed.length < total ? ` of ${formatNumber(total)}` : "");
    const filter = view.code ? "codes" : "levels";
    Object.assign(select("#filtered"), {
      hidden: filtered === 0,
      textContent: `Show ${formatCount(filtered, "match", "matches")} of other ${filter}`,
    });
    Object.assign(select("#dead"), {
      hidden: folded.length === 0,
      textContent: `${view.dead ? "Hide" : "Show"} ${formatCount(folded.length, "finding")} among dead files`,
    });
    const empty = folded.length + filtered > 0 ? "" : total > 0 ? "No finding matches." : "Nothing found.";
    const onPage = new Set(this.rows.keys());
    this.rows.clear();
    this.fill(select("#live-findings"), live, onPage, empty);
    this.fill(select("#dead-findings"), unfolded, onPage, "");
  }

  /**
   * Lists the first rows, down to any that is open, and keeps those that the reader has asked for.
   * @param {HTMLElement} list
   * @param {Finding[]} findings
   * @param {Set<Finding>} onPage
   * @param {string} empty
   */
  fill(list, findings, onPage, empty) {
    const kept = findings.filter((finding) => onPage.has(finding)).length;
    const first = Math.max(40, kept, findings.findLastIndex((finding) => this.open.has(finding)) + 1);
    showList(list, findings, (finding) => this.render(finding), { first, empty });
  }

  /** @param {Finding} finding */
  render(finding) {
    const row = renderFinding(finding, formatPlace(finding.places[0]));
    this.rows.set(finding, row);
    this.unfold(finding, row);
    row.children[0].addEventListener("click", (event) => {
      event.preventDefault(); // the view opens it
      const others = [...this.open].filter((each) => each !== finding);
      if (getSelection()?.isCollapsed || /** @type {MouseEvent} */ (event).detail === 0) {
        address.go({ open: (row.open ? others : [...others, finding]).map(keyOf).join(".") });
      }
    });
    return row;
  }

  /**
   * @param {Finding} finding
   * @param {HTMLDetailsElement} row
   */
  unfold(finding, row) {
    row.open = this.open.has(finding);
    if (row.open) {
      addDetail(this.game, finding, row);
    }
  }
}
