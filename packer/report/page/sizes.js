/* The card of sizes: the treemap, its controls, and the list beside it. */
"use strict";

/** What undoes every choice among the files, but a search. */
const ALL_FILES = { folder: "", extension: "", skip: "", type: "", use: "" };

/** @param {TreeNode} node */
const openNode = (node) => address.go("view" in node ? node.view : { file: node.path });

/** @param {Tile} tile */
function openTile({ node, rest }) {
  if (rest && "children" in node) {
    const skip = Number(node.view.skip) + node.children.length - rest.length;
    address.go({ ...node.view, skip: skip > 0 ? String(skip) : "" });
  } else {
    openNode(node);
  }
}

class Sizes {
  /**
   * @param {CheckReport} report
   * @param {Asset[]} files
   */
  constructor(report, files) {
    this.rootName = report.root || "Files";
    this.files = files;
    this.treemap = new Treemap(/** @type {HTMLCanvasElement} */ (select("#map canvas")));
    /** @type {Measure} */
    this.measure = "raw";
    this.root = buildTree([], FIRST_VIEW, this.measure);

    const groupings = [
      { value: "folder", label: "By folder" },
      { value: "type", label: "By type" },
    ];
    const measures = [
      { value: "raw", label: "Raw" },
      { value: "packed", label: "Packed" },
    ];
    const types = TYPES.map(({ name, colour }) => ({ value: name, label: name, tone: colour }));
    addChoices(select("#grouping"), "by", groupings, { extension: "", skip: "" });
    addChoices(select("#measure"), "size", measures, { skip: "" });
    this.typeChips = addChoices(select("#legend"), "type", types, { skip: "" });
    this.useChips = addChoices(select("#uses"), "use", USES, { skip: "" });
    [...this.typeChips, ...this.useChips].forEach((chip) => chip.append(element("span", "count")));

    this.watchTreemap();
    address.watch(["search", "folder", "by", "extension", "skip", "size", "type", "use"], (view) =>
      this.show(view),
    );
  }

  watchTreemap() {
    const { canvas } = this.treemap;
    canvas.addEventListener("mousemove", (event) => this.showTip(this.treemap.tileAt(event), event));
    canvas.addEventListener("mouseleave", () => this.showTip());
    canvas.addEventListener("click", (event) => {
      const tile = this.treemap.tileAt(event);
      this.showTip();
      if (tile) {
        openTile(tile);
      }
    });

    const redraw = () => this.treemap.draw(this.root, this.measure);
    new ResizeObserver(redraw).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  }

  /** @param {View} view */
  show(view) {
    const matches = matcher(view.search);
    /** @type {(file: Asset) => boolean} */
    const hasType = (file) => !view.type || file.type.name === view.type;
    /** @type {(file: Asset) => boolean} */
    const hasUse = (file) => !view.use || file.use?.value === view.use;
    const found = this.files.filter((file) => matches(file.folded));
    const here = found.filter(
      ({ folder, extension }) =>
        folder.startsWith(view.folder) && (!view.extension || extension === view.extension),
    );
    const hadFocus = document.activeElement?.matches(".entry, #trail button, #elsewhere");

    this.measure = view.size === "packed" ? "packed" : "raw";
    this.root = buildTree(here.filter(hasType).filter(hasUse), view, this.measure);
    this.showTip();
    this.showTrail(view);
    this.showEntries(view);
    this.showElsewhere(view.search ? found.length - this.root.count : 0);
    const counted = view.skip ? filesBelow(this.root) : here;
    this.showTotals(this.typeChips, view.type, counted.filter(hasUse), (file) => file.type.name);
    this.showTotals(this.useChips, view.use, counted.filter(hasType), (file) => file.use?.value);
    this.treemap.draw(this.root, this.measure);
    if (hadFocus) {
      focusOn(select("#entries"));
    }
  }

  /**
   * The way down from the root.
   * @param {View} view
   */
  steps({ folder, extension, skip }) {
    const steps = [{ name: this.rootName, view: { folder: "", extension: "", skip: "" } }];
    /** @type {(name: string, changes: Partial<View>) => void} */
    const add = (name, changes) => {
      steps.push({ name, view: { ...steps[steps.length - 1].view, ...changes } });
    };
    for (const part of folder.matchAll(/([^/]+)\//g)) {
      add(part[1], { folder: folder.slice(0, part.index) + part[0] });
    }
    if (extension) {
      add(extension, { extension });
    }
    if (skip) {
      add(formatCount(this.root.children.length, "smaller item"), { skip });
    }
    return steps;
  }

  zoomOut() {
    address.go(this.steps(address.view).at(-2)?.view ?? {});
  }

  /** @param {View} view */
  showTrail(view) {
    const parts = this.steps(view).flatMap((step) => [
      element("span", "faint", "/"),
      button("", () => address.go(step.view), step.name),
    ]);
    const total = `${formatCount(this.root.count, "file")}, ${formatSize(this.root[this.measure])}`;
    select("#trail").replaceChildren(...parts.slice(1), element("span", "count", total));
  }

  /**
   * Lists the folder's children, or during a search the files found below it.
   * @param {View} view
   */
  showEntries(view) {
    const { root, measure } = this;
    const nodes = view.search ? filesBelow(root).sort((a, b) => b[measure] - a[measure]) : root.children;
    /** @param {TreeNode} node */
    const render = (node) => {
      const share = element("span", "share");
      share.style.width = `${(100 * node[measure]) / (nodes[0][measure] || 1)}%`;
      share.style.background = colourOf(node);
      const folder = "folder" in node && node.folder.slice(view.folder.length);
      const entry = button(
        "entry",
        () => openNode(node),
        element("span", "name", node.name),
        element("span", "faint", formatSize(node[measure])),
        folder && element("span", "folder", folder),
        share,
      );
      entry.title = visible(`${node.path}: ${describeSizes(node)}`);
      return entry;
    };
    showList(select("#entries"), nodes, render, { first: 50, empty: "No files." }).scrollTop = 0;
  }

  /** @param {number} count */
  showElsewhere(count) {
    const offer = select("#elsewhere");
    offer.hidden = count === 0;
    offer.textContent = `${formatCount(count, "match", "matches")} elsewhere`;
    offer.onclick = () => address.go(ALL_FILES);
  }

  /**
   * Gives each chip the size of its files, and hides those that have none.
   * @param {HTMLButtonElement[]} chips
   * @param {string} chosen
   * @param {Asset[]} files
   * @param {(file: Asset) => string | undefined} chipOf
   */
  showTotals(chips, chosen, files, chipOf) {
    for (const chip of chips) {
      const own = files.filter((file) => chipOf(file) === chip.value);
      chip.hidden = own.length === 0 && chip.value !== chosen;
      chip.children[0].textContent = ` ${formatSize(sum(own, (file) => file[this.measure]))}`;
    }
  }

  /**
   * @param {Tile} [tile]
   * @param {MouseEvent} [pointer]
   */
  showTip(tile, pointer) {
    const tip = select("#tip");
    const outline = select("#outline");
    tip.hidden = outline.hidden = !tile;
    if (!tile || !pointer) {
      return;
    }
    const restSize = tile.rest && formatSize(sum(tile.rest, (node) => node[this.measure]));
    tip.replaceChildren(
      element("p", "path", nameOfTile(tile)),
      element("p", "", restSize ?? describeSizes(tile.node)),
    );
    /** @type {(box: HTMLElement, left: number, top: number) => void} */
    const place = (box, left, top) => {
      Object.assign(box.style, { left: `${left}px`, top: `${top}px` });
    };
    place(tip, 0, 0); // where nothing squeezes it, to be measured
    place(
      tip,
      Math.max(Math.min(pointer.clientX + 14, innerWidth - tip.offsetWidth - 20), 0),
      Math.min(pointer.clientY + 18, innerHeight - tip.offsetHeight - 4),
    );
    place(outline, tile.x, tile.y);
    Object.assign(outline.style, { width: `${tile.width}px`, height: `${tile.height}px` });
  }
}
