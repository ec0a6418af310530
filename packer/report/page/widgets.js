/* Words and small controls. Text enters the page only as text nodes, never as markup. */
"use strict";

const select = (selector) => document.querySelector(selector);

/** Spells out what would be invisible, or would turn the rest of a line around. */
function visible(text) {
  return text.replace(
    /[\u0000-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g,
    (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Children are elements or strings; empty ones are left out. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  for (const child of children.filter(Boolean)) {
    made.append(typeof child === "string" ? visible(child) : child);
  }
  return made;
}

function button(className, onClick, ...children) {
  const made = element("button", className, ...children);
  made.addEventListener("click", onClick);
  return made;
}

const formatNumber = new Intl.NumberFormat("en").format;

function formatCount(count, noun, plural = `${noun}s`) {
  return `${formatNumber(count)} ${count === 1 ? noun : plural}`;
}

function formatSize(bytes) {
  const units = ["KiB", "MiB", "GiB", "TiB"];
  let unit = -1;
  for (; bytes >= 1023.95 && unit < units.length - 1; unit++) {
    bytes /= 1024;
  }
  return unit < 0 ? formatCount(bytes, "byte") : `${bytes.toFixed(1)} ${units[unit]}`;
}

function sum(items, amountOf) {
  return items.reduce((total, item) => total + amountOf(item), 0);
}

/** The form in which text is searched. */
const fold = (text) => text.normalize("NFC").toLowerCase().replaceAll("\\", "/");

/** Gives a test of folded text: whether it holds every word of the query. */
function matcher(query) {
  const words = fold(query).split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.includes(word));
}

/** Shows the first items and a button for more, so that a list costs the same at any length. */
function showList(container, items, render, { first, empty = "" }) {
  const showFrom = (start, count) => {
    const end = Math.min(start + count, items.length);
    container.append(...items.slice(start, end).map(render));
    if (end < items.length) {
      const showMore = (event) => {
        event.currentTarget.remove();
        showFrom(end, 200);
      };
      container.append(button("more", showMore, `${formatNumber(items.length - end)} more…`));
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
 * Buttons for {value, label, note, tone}, of which one is pressed. Where `chosen` starts as null,
 * pressing that one again chooses null.
 */
function showChoices(container, choices, chosen, onChoose) {
  const optional = chosen === null;
  const buttons = choices.map(({ value, label, note, tone }) => {
    const choose = () => {
      chosen = optional && chosen === value ? null : value;
      mark();
      onChoose(chosen);
    };
    const made = button("", choose, label, note && element("span", "count", note));
    made.value = value;
    made.style.setProperty("--tone", tone ?? "");
    return made;
  });
  const mark = () => {
    buttons.forEach((each) => each.setAttribute("aria-pressed", each.value === chosen));
  };
  mark();
  container.replaceChildren(...buttons);
}
