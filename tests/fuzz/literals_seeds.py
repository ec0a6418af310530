"""Seeds for the scanner of source code: each language's forms, whole and cut short."""

import sys
from pathlib import Path

SOURCES = {
    "c": r"""#include "a.h"
#if 0
#ifdef X
"dead.png"
#endif
#else
#define HERO "ui/" \
    "hero\x2e\160ng"
#endif
f(DIR "a.png", u8"caf\u00e9", R"x(a"b)x", '"', 1'000); /* "no" */ // "no"
[Sprite spriteWithFile:@"b.png"];
""",
    "lua": r"""require "app.main" --[==[ "no" ]==] -- "no"
load(dir .. 'a.png', [[b.png]], "\u{e9}\099\z  x")
""",
    "js": r"""f(/["']\//g, a / b, `x/${g({y: `z`})}.png`, 'caf\xe9'); // "no"
""",
}

directory = Path(sys.argv[2])
for name, text in SOURCES.items():
    for end in [*range(1, len(text), 7), len(text)]:
        (directory / f"{name}-{end}").write_text(text[:end])
