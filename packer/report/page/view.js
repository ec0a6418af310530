/* What the page shows. It lives in the address, so it can be copied, reloaded and undone. */
"use strict";

/** Each part is left out of the address while it has this value. */
const FIRST_VIEW = {
  search: "",
  folder: "", // ends in "/"
  by: "folder", // or "type"
  extension: "", // "*.png", within "type"
  skip: "", // so many of the largest, to show the smaller ones
  size: "raw", // or "packed"
  type: "",
  use: "",
  level: "",
  code: "",
  dead: "", // anything unfolds the findings among dead files
  open: "", // the keys of findings (links.js), with dots between
  waste: "bytes", // or "memory"
  variant: "",
  file: "",
};

/** @typedef {typeof FIRST_VIEW} View */

const VIEW_PARTS = /** @type {(keyof View)[]} */ (Object.keys(FIRST_VIEW));

/**
 * A path as the report spells it, from one that may have been typed.
 * @param {string} path
 */
function tidyPath(path) {
  return path
    .split("/")
    .filter((part) => part && part !== ".")
    .join("/");
}

/** @typedef {(view: View, before: View) => Element | null | undefined | false} Finder */

const address = {
  view: FIRST_VIEW,
  /** @type {{parts: (keyof View)[], show: (view: View) => void}[]} */
  watchers: [],
  /** @type {{parts: (keyof View)[], find: Finder}[]} */
  results: [],

  /**
   * Calls `show` at the start, and whenever one of these parts changes.
   * @param {(keyof View)[]} parts
   * @param {(view: View) => void} show
   */
  watch(parts, show) {
    this.watchers.push({ parts, show });
  },

  /**
   * When one of these parts changes, what `find` gives is brought into view. Of several, the one
   * that was added first wins.
   * @param {(keyof View)[]} parts
   * @param {Finder} find
   */
  reveal(parts, find) {
    this.results.push({ parts, find });
  },

  start() {
    history.scrollRestoration = "manual"; // The address says what is in view.
    addEventListener("popstate", () => this.show(this.read()));
    this.view = this.read();
    this.watchers.forEach(({ show }) => show(this.view));
    this.revealResult(FIRST_VIEW);
  },

  /**
   * Takes a step that Back undoes. Steps of one `gesture` in a row count as one.
   * @param {Partial<View>} changes
   * @param {string | null} gesture
   */
  go(changes, gesture = null) {
    const view = { ...this.view, ...changes };
    if (VIEW_PARTS.every((part) => view[part] === this.view[part])) {
      return;
    }
    const chosen = VIEW_PARTS.filter((part) => view[part] !== FIRST_VIEW[part]);
    const query = new URLSearchParams(chosen.map((part) => [part, view[part]]));
    const method = gesture && history.state === gesture ? "replaceState" : "pushState";
    history[method](gesture, "", `#${query.toString().replaceAll("%2F", "/")}`);
    this.show(view);
  },

  read() {
    const query = new URLSearchParams(location.hash.slice(1));
    const view = { ...FIRST_VIEW };
    VIEW_PARTS.forEach((part) => (view[part] = query.get(part) ?? view[part]));
    view.folder = tidyPath(view.folder).replace(/.$/s, "$&/");
    view.file = tidyPath(view.file);
    view.variant = tidyPath(view.variant);
    return view;
  },

  /** @param {View} view */
  show(view) {
    const before = this.view;
    this.view = view;
    for (const { parts, show } of this.watchers) {
      if (parts.some((part) => view[part] !== before[part])) {
        show(view);
      }
    }
    this.revealResult(before);
  },

  /** @param {View} before */
  revealResult(before) {
    for (const { parts, find } of this.results) {
      const result = parts.some((part) => this.view[part] !== before[part]) && find(this.view, before);
      if (result) {
        bringIntoView(result);
        return;
      }
    }
  },
};
