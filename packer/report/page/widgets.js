/* Words and small controls. Text enters the page only as text nodes, never as markup. */
"use strict";

/** @typedef {Node | string | false | null | undefined} Child Empty ones are left out. */

/** @param {string} selector */
const select = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/**
 * Spells out what would be invisible, or would turn the rest of a line around.
 * @param {string} text
 */
function visible(text) {
  return text.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...Child} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  for (const child of children) {
    if (child) {
      made.append(typeof child === "string" ? visible(child) : child);
    }
  }
  return made;
}

/**
 * @param {string} className
 * @param {() => void} onClick
 * @param {...Child} children
 */
function button(className, onClick, ...children) {
  const made = element("button", className, ...children);
  made.addEventListener("click", onClick);
  return made;
}

/**
 * Text that opens a file. It is neither a button nor an anchor, whose text a drag does not select.
 * @param {string} path
 */
function fileLink(path, text = path) {
  const made = Object.assign(element("span", "path", text), { role: "link", tabIndex: 0 });
  made.addEventListener("click", () => getSelection()?.isCollapsed && address.go({ file: path }));
  made.addEventListener("keydown", (event) => {
    if (event.key === "Enter") {
      event.preventDefault(); // or the key would also press what gets the focus next
      address.go({ file: path });
    }
  });
  return made;
}

/**
 * navigator.clipboard is missing on a page served by plain HTTP, as a build server's often is.
 * @param {() => string[]} makeLines
 */
function copyButton(makeLines, label = "Copy") {
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.clipboardData?.setData("text/plain", makeLines().join("\n"));
    event.preventDefault();
    made.textContent = "Copied";
    setTimeout(() => (made.textContent = label), 1500);
  };
  const copy = () => {
    document.addEventListener("copy", fill);
    document.execCommand("copy");
    document.removeEventListener("copy", fill);
  };
  const made = button("copy", copy, label);
  return made;
}

/** Where the part of the window begins that the header does not cover. */
const topOfView = () => Math.max(select("header").getBoundingClientRect().bottom, 0);

/** @param {Element} shown */
function startsInView(shown) {
  const { top, height } = shown.getBoundingClientRect();
  return top >= topOfView() - 1 && top + Math.min(height, 120) <= innerHeight;
}

/**
 * Scrolls no further than it must. Of what is too tall for the window, the start shows.
 * @param {Element} shown
 */
function bringIntoView(shown) {
  const margin = 8;
  const below = shown.getBoundingClientRect().bottom + margin - innerHeight;
  const above = () => shown.getBoundingClientRect().top - margin - topOfView();
  scrollBy(0, Math.min(Math.max(below, 0), above()));
  scrollBy(0, Math.min(above(), 0)); // On a phone, the header moves with the page.
}

const formatNumber = new Intl.NumberFormat("en").format;

/**
 * @param {number} count
 * @param {string} noun
 */
function formatCount(count, noun, plural = `${noun}s`) {
  return `${formatNumber(count)} ${count === 1 ? noun : plural}`;
}

/** @param {number} bytes */
function formatSize(bytes) {
  const units = ["KiB", "MiB", "GiB", "TiB"];
  let unit = -1;
  for (; bytes >= 1023.95 && unit < units.length - 1; unit++) {
    bytes /= 1024;
  }
  return unit < 0 ? formatCount(bytes, "byte") : `${bytes.toFixed(1)} ${units[unit]}`;
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} amountOf
 */
function sum(items, amountOf) {
  return items.reduce((total, item) => total + amountOf(item), 0);
}

/**
 * The form in which text is searched.
 * @param {string} text
 */
const fold = (text) => text.normalize("NFC").toLowerCase().replaceAll("\\", "/");

/**
 * Gives a test of folded text: whether it holds every word of the query.
 * @param {string} query
 * @returns {(text: string) => boolean}
 */
function matcher(query) {
  const words = fold(query).split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.includes(word));
}

/** @param {Element | null} row */
function focusOn(row) {
  const focusable = "button, summary, [tabindex]";
  const target = row?.matches(focusable) ? row : row?.querySelector(focusable);
  /** @type {HTMLElement | null | undefined} */ (target)?.focus();
}

/**
 * Shows the first items and a button for more, so that a list costs the same at any length.
 * @template Item
 * @param {HTMLElement} container
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} render
 * @param {{first: number, empty?: string}} options
 */
function showList(container, items, render, { first, empty = "" }) {
  /** @type {(start: number, count: number) => void} */
  const showFrom = (start, count) => {
    const end = Math.min(start + count, items.length);
    container.append(...items.slice(start, end).map((item) => render(item)));
    if (end < items.length) {
      const showMore = () => {
        more.remove();
        showFrom(end, 200);
        focusOn(container.children[end]);
        bringIntoView(container.children[end]);
      };
      const more = button("more", showMore, `${formatNumber(items.length - end)} more…`);
      container.append(more);
    }
  };
  container.replaceChildren();
  showFrom(0, first);
  if (items.length === 0 && empty) {
    container.append(element("p", "empty", empty));
  }
  return container;
}

/**
 * A line for each item.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => Child} render
 */
function rows(items, render, first = 10) {
  return showList(element("div", "rows"), items, (item) => element("p", "", render(item)), { first });
}

/**
 * Nothing, if the list is empty.
 * @param {string} heading
 * @param {HTMLElement} list
 */
function headed(heading, list) {
  return list.hasChildNodes() && element("div", "", element("h3", "", heading), list);
}

/**
 * Buttons that set a part of the view. One that is pressed again unsets it.
 * @param {HTMLElement} container
 * @param {keyof View} part
 * @param {{value: string, label: string, tone?: string}[]} choices
 * @param {Partial<View>} alongside what else a choice changes
 */
function addChoices(container, part, choices, alongside = {}) {
  const buttons = choices.map(({ value, label, tone }) => {
    const canUnset = FIRST_VIEW[part] === "";
    const choose = () =>
      address.go({ ...alongside, [part]: canUnset && address.view[part] === value ? "" : value });
    const made = Object.assign(button("", choose, label), { value });
    made.style.setProperty("--tone", tone ?? "");
    return made;
  });
  container.append(...buttons);
  address.watch([part], (view) => {
    buttons.forEach((each) => each.setAttribute("aria-pressed", String(each.value === view[part])));
  });
  return buttons;
}
