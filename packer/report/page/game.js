/* The report's data, indexed for the cards. */
"use strict";

/** @param {Finding} finding */
const isDuplicate = (finding) => finding.code === "duplicate-content";
/** @param {Place} place */
const formatPlace = ({ file, line }) => (line ? `${file}:${line}` : file);

class Game {
  /** @param {CheckReport} report */
  constructor(report) {
    this.report = report;
    this.files = readFiles(report);
    this.byPath = new Map(this.files.map((file) => [file.path, file]));
    this.links = new Map(report.links.map((links) => [links.path, links]));
    this.thumbnails = new Map(report.thumbnails.map((image) => [image.path, image]));
    /** @type {string[]} all that a search may find in each finding, made when first needed */
    this.foldedFindings = [];
  }

  /** @param {string} query */
  findingsWith(query) {
    const matches = matcher(query);
    return this.report.findings.filter(({ code, message, paths, names, places }, i) => {
      const text = () => [code, message, paths, names, places.map(formatPlace)].flat().join("\n");
      return !query || matches((this.foldedFindings[i] ??= fold(text())));
    });
  }

  /**
   * A link if the path is one of the game's files, and otherwise text.
   * @param {string} path
   */
  renderPath(path, text = path) {
    return this.byPath.has(path) ? fileLink(path, text) : element("span", "path", text);
  }

  /** @param {Place} place */
  renderPlace(place) {
    const where = this.renderPath(place.file, formatPlace(place));
    return element("span", "", where, place.note && ` ${place.note}`);
  }
}
