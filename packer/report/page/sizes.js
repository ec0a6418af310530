/* The card of sizes: the treemap, its controls, and the list beside it. */
"use strict";

class Sizes {
  /** `search` is called with the path of a file that the reader picks. */
  constructor(report, files, search) {
    this.report = report;
    this.files = files;
    this.search = search;
    this.treemap = new Treemap(select("#map canvas"));
    this.grouping = "folder";
    this.measure = "raw";
    this.type = null;
    this.path = "";
    this.addControls();
    this.watchTreemap();
  }

  addControls() {
    const choose = (setting) => (value) => {
      this[setting] = value;
      this.rebuild();
    };
    const groupings = [
      { value: "folder", label: "By folder" },
      { value: "type", label: "By type" },
    ];
    const measures = [
      { value: "raw", label: "Raw" },
      { value: "packed", label: "Packed" },
    ];
    const types = TYPES.filter((type) => this.files.some((file) => file.type === type)).map(
      ({ name, colour }) => ({ value: name, label: name, note: " ", tone: colour }),
    );
    showChoices(select("#grouping"), groupings, this.grouping, choose("grouping"));
    showChoices(select("#measure"), measures, this.measure, choose("measure"));
    showChoices(select("#legend"), types, this.type, choose("type"));
  }

  watchTreemap() {
    const { canvas } = this.treemap;
    const tileUnder = (event) => this.treemap.tileAt(event.offsetX, event.offsetY);
    canvas.addEventListener("mousemove", (event) => this.showTip(tileUnder(event), event));
    canvas.addEventListener("mouseleave", () => this.showTip(null));
    canvas.addEventListener("click", (event) => this.open(tileUnder(event)?.top));

    const redraw = () => this.treemap.draw(this.folder, this.measure);
    new ResizeObserver(redraw).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  }

  /** Keeps the files whose folded paths pass the test. */
  filter(matches) {
    this.found = this.files.filter((file) => matches(file.folded));
    this.rebuild();
  }

  rebuild() {
    const shown = this.found.filter((file) => !this.type || file.type.name === this.type);
    this.folders = buildTree(shown, this.grouping);
    this.show(this.folders.get(this.path) ?? this.folders.get(""));
    this.showLegend();
  }

  open(node) {
    if (node?.children) {
      this.show(node);
    } else if (node) {
      this.search(node.path);
    }
  }

  zoomOut() {
    this.open(this.folder.parent);
  }

  show(folder) {
    this.folder = folder;
    this.path = folder.path;
    this.showTip(null);
    this.showTrail();
    this.showEntries();
    this.treemap.draw(folder, this.measure);
  }

  showTrail() {
    const steps = [];
    for (let folder = this.folder; folder; folder = folder.parent) {
      const name = folder.parent ? folder.name : this.report.title || "Files";
      steps.unshift(element("span", "faint", "/"), button("", this.open.bind(this, folder), name));
    }
    select("#trail").replaceChildren(...steps.slice(1));
  }

  /** Lists the folder's children, or during a search the files found below it. */
  showEntries() {
    const { folder, measure } = this;
    const searching = this.found.length < this.files.length;
    const nodes = searching
      ? this.filesBelow(folder).sort((a, b) => b[measure] - a[measure])
      : largestFirst(folder, measure);
    const render = (node) => {
      const share = element("span", "share");
      share.style.width = `${(100 * node[measure]) / (nodes[0][measure] || 1)}%`;
      share.style.background = colourOf(node, measure);
      const name = node.children ? `${node.name}/` : searching ? node.path : node.name;
      const size = element("span", "faint", formatSize(node[measure]));
      const entry = button("entry", () => this.open(node), element("span", "name", name), size, share);
      entry.title = visible(`${node.path}: ${this.describe(node)}`);
      return entry;
    };
    showList(select("#entries"), nodes, render, { first: 50, empty: "No files." }).scrollTop = 0;
  }

  filesBelow(folder, files = []) {
    for (const child of folder.children) {
      if (child.children) {
        this.filesBelow(child, files);
      } else {
        files.push(child);
      }
    }
    return files;
  }

  showLegend() {
    const totals = new Map();
    for (const file of this.found) {
      totals.set(file.type.name, (totals.get(file.type.name) ?? 0) + file[this.measure]);
    }
    for (const chip of select("#legend").children) {
      chip.lastChild.textContent = ` ${formatSize(totals.get(chip.value) ?? 0)}`;
    }
  }

  describe(node) {
    const count = node.children ? `${formatCount(node.count, "file")}, ` : "";
    const isCopy = node.raw > 0 && node.packed === 0;
    const packed = isCopy ? "stored once with a copy elsewhere" : `${formatSize(node.packed)} packed`;
    return `${count}${formatSize(node.raw)} raw, ${packed}`;
  }

  showTip(tile, pointer) {
    const tip = select("#tip");
    const outline = select("#outline");
    tip.hidden = outline.hidden = !tile;
    if (!tile) {
      return;
    }
    tip.replaceChildren(
      element("p", "path", nameOfTile(tile)),
      element("p", "", tile.rest ? "Zoom in or search to see them." : this.describe(tile.node)),
    );
    const place = (box, left, top) => Object.assign(box.style, { left: `${left}px`, top: `${top}px` });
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
