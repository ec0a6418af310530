/* One file alone, in a dialog: its sizes, names, referrers, needs and findings. */
"use strict";

/**
 * @param {Game} game
 * @param {Asset} file
 */
function renderFile(game, file) {
  const { names = [file.path], referrers = [], needs = [] } = game.links.get(file.path) ?? {};
  const findings = game.report.findings.filter(
    ({ paths, places }) => paths.includes(file.path) || places.some((place) => place.file === file.path),
  );
  const group = findings.find(isDuplicate);
  const image = group && game.thumbnails.get(group.paths[0]);
  const facts = [image && `${image.width} × ${image.height}`, describeSizes(file), describeUse(file)];
  /** @type {(id: string, heading: string, list: HTMLElement) => HTMLElement} */
  const part = (id, heading, list) => {
    const body = list.hasChildNodes() ? list : element("p", "faint", "None");
    return Object.assign(element("section", "", element("h3", "", heading), body), { id });
  };
  /** @param {Finding} finding */
  const renderOwn = (finding) => {
    const own = finding.places.find((place) => place.file === file.path);
    const row = renderFinding(finding, own ? formatPlace(own) : file.path);
    row.addEventListener("toggle", () => row.open && row.scrollIntoView({ block: "nearest" }));
    row.children[0].addEventListener("click", () => addDetail(game, finding, row));
    return row;
  };
  const showFolder = () => {
    address.go({ ...ALL_FILES, file: "", search: "", folder: file.folder });
    bringIntoView(select("#sizes")); // also if it showed that folder already
  };
  return element(
    "div",
    "about",
    element("p", "facts", facts.filter(Boolean).join(" · ")),
    element("p", "actions", button("copy", showFolder, "Show its folder"), copyButton(() => [file.path])),
    group && image?.source && renderThumbnail(game, group),
    part("names", "Names", rows(names, (name) => element("span", "path", name))),
    part("referrers", "Referred to by", rows(referrers, (place) => game.renderPlace(place))),
    part("needs", "Needs", rows(needs, (path) => game.renderPath(path))),
    part(
      "faults",
      "Findings",
      showList(element("div", "list"), findings, renderOwn, { first: 20 }),
    ),
  );
}

/** @param {Game} game */
function addFileDialog(game) {
  const dialog = /** @type {HTMLDialogElement} */ (select("#file"));
  const close = () => address.go({ file: "" });
  select("#close").addEventListener("click", close);
  dialog.addEventListener("close", () => dialog.open || close());
  // Its children fill it, so this is a press on the backdrop.
  dialog.addEventListener("mousedown", (event) => event.target === dialog && close());

  address.watch(["file"], (view) => {
    if (!view.file) {
      dialog.close();
      return;
    }
    const file = game.byPath.get(view.file);
    select("#file h2").textContent = visible(view.file);
    select("#file .body").replaceChildren(
      file ? renderFile(game, file) : element("p", "empty", "This report has no such file."),
    );
    if (!dialog.open) {
      dialog.showModal();
    }
    select("#file .body").scrollTop = 0;
    select("#close").focus();
  });
}
