/* The cards of findings and of identical files. */
"use strict";

const LEVELS = ["error", "warning", "note"];

const isDuplicate = (finding) => finding.code === "duplicate-content";
const formatPlace = ({ file, line }) => (line ? `${file}:${line}` : file);

/** All that a search may find in a finding, worked out when first needed. */
function foldedText(finding) {
  const { code, message, paths, names, places } = finding;
  finding.folded ??= fold(
    [code, message, paths.join("\n"), names.join("\n"), places.map(formatPlace).join("\n")].join("\n"),
  );
  return finding.folded;
}

/** Paths that each start a search for themselves. */
function pathRows(paths, first, search) {
  const render = (path) => button("path", () => search(path), path);
  return showList(element("div", "rows"), paths, render, { first });
}

class Findings {
  constructor(report, search) {
    this.findings = report.findings;
    this.search = search;
    this.level = null;
    this.code = "";
    this.addLevels();
    this.addCodes();
    select("#unchecked").append(...report.summary.unchecked.map((text) => element("li", "", text)));
  }

  addLevels() {
    const levels = LEVELS.map((level) => ({
      value: level,
      label: formatCount(sum(this.findings, (finding) => finding.level === level), level),
      tone: `var(--${level})`,
    }));
    showChoices(select("#levels"), levels, this.level, (level) => {
      this.level = level;
      this.show();
    });
  }

  addCodes() {
    const counts = new Map();
    for (const { code } of this.findings) {
      counts.set(code, (counts.get(code) ?? 0) + 1);
    }
    const codes = select("#codes");
    codes.add(new Option("All codes", ""));
    counts.forEach((count, code) => codes.add(new Option(`${code} (${formatNumber(count)})`, code)));
    codes.addEventListener("change", () => {
      this.code = codes.value;
      this.show();
    });
  }

  /** Keeps these findings, of which the filters then show some. */
  filter(found) {
    this.found = found;
    this.show();
  }

  show() {
    const shown = this.found.filter(
      ({ level, code }) => (!this.level || level === this.level) && (!this.code || code === this.code),
    );
    const total = this.findings.length;
    select("#findings h2 .count").textContent =
      formatNumber(shown.length) + (shown.length < total ? ` of ${formatNumber(total)}` : "");
    showList(select("#findings .list"), shown, (finding) => this.render(finding), {
      first: 40,
      empty: total > 0 ? "No finding matches." : "Nothing found.",
    });
  }

  render(finding) {
    const stake = finding.bytes > 0 ? `${formatSize(finding.bytes)} · ` : "";
    const summary = element(
      "summary",
      "",
      element("span", "level", finding.level),
      element("span", "path", formatPlace(finding.places[0])),
      element("span", "faint", stake + finding.code),
      element("span", "message", finding.message),
    );
    const row = element("details", `finding ${finding.level}`, summary);
    row.addEventListener("toggle", () => row.append(this.renderDetail(finding)), { once: true });
    return row;
  }

  renderDetail({ advice, places, names, paths }) {
    const rows = (items, render) => showList(element("div", "rows"), items, render, { first: 10 });
    const section = (heading, list) =>
      list.hasChildNodes() && element("div", "", element("h3", "", heading), list);
    const renderPlace = (place) =>
      element("p", "", element("span", "path", formatPlace(place)), place.note && ` ${place.note}`);
    return element(
      "div",
      "detail",
      element("p", "advice", advice),
      section("Where", rows(places, renderPlace)),
      section("Names", rows(names, (name) => element("p", "path", name))),
      section("Files", pathRows(paths, 10, this.search)),
    );
  }
}

class Duplicates {
  constructor(report, search) {
    this.images = new Map(report.thumbnails.map((image) => [image.path, image]));
    this.search = search;
  }

  /** Shows the groups among these findings, the most wasteful first. */
  filter(found) {
    const groups = found.filter(isDuplicate).sort((a, b) => b.bytes - a.bytes);
    select("#duplicates h2 .count").textContent = formatCount(groups.length, "group");
    showList(select("#duplicates .list"), groups, (group) => this.render(group), {
      first: 25,
      empty: "No identical files.",
    });
  }

  render({ paths, bytes }) {
    const image = this.images.get(paths[0]);
    const sides = image ? ` · ${image.width} × ${image.height}` : "";
    const heading = element(
      "p",
      "",
      element("b", "", `${formatSize(bytes)} wasted`),
      element("span", "faint", ` · ${formatCount(paths.length, "copy", "copies")}${sides}`),
    );
    const words = element("div", "", heading, pathRows(paths, 4, this.search));
    return element("div", "group", this.renderThumbnail(paths[0], image), words);
  }

  renderThumbnail(path, image) {
    const label = element("div", "thumbnail", extensionOf(path).slice(0, 7));
    if (!image?.source) {
      return label;
    }
    const picture = Object.assign(element("img", "thumbnail"), { src: image.source, alt: "" });
    picture.addEventListener("error", () => picture.replaceWith(label));
    return picture;
  }
}
