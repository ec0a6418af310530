/* The card of identical files. */
"use strict";

/**
 * The group's picture; or its extension, if there is none or the browser cannot show it.
 * @param {Game} game
 * @param {Finding} group
 */
function renderThumbnail(game, { paths: [path] }) {
  const label = element("span", "thumbnail", extensionOf(path).match(/\..{0,6}/)?.[0]);
  const source = game.thumbnails.get(path)?.source;
  if (!source) {
    return label;
  }
  const picture = Object.assign(element("img", "thumbnail"), { src: source, alt: visible(path) });
  picture.addEventListener("error", () => picture.replaceWith(label));
  return picture;
}

/** @typedef {"bytes" | "memory"} Waste */

/**
 * @param {Game} game
 * @param {Finding} group
 * @param {Waste} waste the figure that leads
 */
function renderGroup(game, group, waste) {
  const { paths, bytes, memory, loads } = group;
  const wasted = `${formatSize(bytes)} wasted`;
  const held = memory > 0 && `${formatSize(memory)} of memory`;
  const image = game.thumbnails.get(paths[0]);
  const facts = [
    formatCount(paths.length, "copy", "copies"),
    image && `${image.width} × ${image.height}`,
    waste === "bytes" ? held : wasted,
  ];
  const heading = element(
    "div",
    "",
    element("b", "", waste === "bytes" ? wasted : held || "No memory known to be lost"),
    loads > 1 && element("span", "loads", loads === 2 ? "loaded twice" : `loaded ${loads} times`),
    element("p", "faint", facts.filter(Boolean).join(" · ")),
  );
  return element(
    "div",
    "group",
    button("enlarge", () => address.go({ file: paths[0] }), renderThumbnail(game, group)),
    heading,
    copyButton(() => paths),
    rows(paths, (path) => game.renderPath(path), 4),
  );
}

/** @param {Game} game */
function addCopies(game) {
  addChoices(select("#waste"), "waste", [
    { value: "bytes", label: "By bytes" },
    { value: "memory", label: "By memory" },
  ]);
  address.watch(["search", "waste"], (view) => {
    const waste = view.waste === "memory" ? "memory" : "bytes";
    const groups = game.findingsWith(view.search).filter(isDuplicate);
    groups.sort((a, b) => b[waste] - a[waste] || b.bytes - a.bytes);
    select("#duplicates h2 .count").textContent = formatCount(groups.length, "group");
    showList(select("#duplicates .list"), groups, (group) => renderGroup(game, group, waste), {
      first: 25,
      empty: "No identical files.",
    });
  });
}
