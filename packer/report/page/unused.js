/* The card of files that are not known to be in use, whose list can be taken away whole. */
"use strict";

/**
 * A spreadsheet must not take a cell for a formula, so such a one gets a harmless start.
 * @param {string} text
 * @param {string} start
 */
const asText = (text, start) => (/^[=+\-@\s]/.test(text) ? start + text : text);

/**
 * @param {Asset[]} files
 * @param {string} separator
 */
function tableOf(files, separator) {
  /** @param {string} cell */
  const quote = (cell) =>
    cell.includes(separator) || /["\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
  const cells = files.map(({ path, raw, use, reason }) => [
    asText(path, "./"),
    String(raw),
    use?.label ?? "",
    asText(reason, "'"),
  ]);
  return [["Path", "Bytes", "Verdict", "Reason"], ...cells].map((row) => row.map(quote).join(separator));
}

/** @param {Asset[]} files */
function saveTable(files) {
  // Without the byte order mark, Excel reads the names in a local code page.
  const text = `\ufeff${tableOf(files, ",").join("\r\n")}\r\n`;
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  Object.assign(element("a", ""), { href, download: "unused.csv" }).click();
}

/** @param {Game} game */
function addUnused(game) {
  const verdicts = ["unused", "unreferenced", "perhaps"]
    .map((value) => game.files.filter((file) => file.use?.value === value).sort((a, b) => b.raw - a.raw))
    .filter((files) => files.length > 0);
  const all = verdicts.flat();
  select("#unused").hidden = all.length === 0;
  select("#unused .bar").append(
    copyButton(() => tableOf(all, "\t")),
    button("copy", () => saveTable(all), "Save"),
  );
  for (const files of verdicts) {
    const show = () => {
      address.go({ ...ALL_FILES, search: "", use: files[0].use?.value });
      bringIntoView(select("#sizes"));
    };
    const total = `${formatCount(files.length, "file")}, ${formatSize(sum(files, (file) => file.raw))}`;
    select("#unused .list").append(
      button("verdict", show, element("b", "", files[0].use?.label), element("span", "faint", total)),
    );
  }
}
