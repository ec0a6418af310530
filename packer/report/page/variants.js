/* The card of variants and resolutions, with what each lacks. */
"use strict";

/** @param {Game} game */
function addVariants(game) {
  const { variants } = game.report;
  select("#variants").hidden = variants.length === 0;
  for (const { name, files, raw, lacks } of variants) {
    const key = tidyPath(name);
    const toggle = () => address.go({ variant: address.view.variant === key ? "" : key });
    const heading = button(
      "heading",
      toggle,
      element("b", "path", name),
      element("span", "faint", `${formatCount(files, "file")}, ${formatSize(raw)}`),
      element("span", lacks.length > 0 ? "lacks" : "faint", `lacks ${formatNumber(lacks.length)}`),
    );
    heading.disabled = lacks.length === 0;
    const detail = element(
      "div",
      "detail",
      headed(`${name} has no file like these`, rows(lacks, (path) => game.renderPath(path))),
      copyButton(() => lacks),
    );
    select("#variants .list").append(element("div", "variant", heading, detail));
    address.watch(["variant"], (view) => {
      detail.hidden = view.variant !== key;
      heading.setAttribute("aria-expanded", String(!detail.hidden));
    });
  }
}
