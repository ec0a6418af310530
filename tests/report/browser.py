"""What a reader does in a browser. chromium.py and firefox.py supply the few steps beneath."""

import json
import os
import subprocess
import tempfile

PATIENCE = 180
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


class Browser:
    """One tab. A subclass has resize, navigate, reload, evaluate, mouse, key, insert and faults."""

    def __init__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)

    def start(self, command, **streams):
        environment = {**os.environ, "HOME": self.profile.name}
        self.process = subprocess.Popen(
            command, stderr=subprocess.DEVNULL, env=environment, **streams
        )

    def close(self):
        self.process.terminate()
        self.process.communicate()
        self.profile.cleanup()

    def settle(self):
        self.evaluate(NEXT_FRAME)

    def open(self, url, width=1280, height=900):
        self.navigate("about:blank")
        self.resize(width, height)
        self.navigate(url)
        self.settle()

    def back(self):
        self.evaluate("new Promise(done => { onpopstate = () => done(); history.back(); })")
        self.settle()

    def each(self, selector, code):
        """Evaluates `code` with `it` as each element that matches."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{found}.map(it => {code})")

    def texts(self, selector):
        """Of the elements that can be seen."""
        shown = self.each(selector, "it.checkVisibility() ? it.textContent : null")
        return [text for text in shown if text is not None]

    def in_view(self, selector):
        """Whether each starts inside the window, with nothing drawn over it."""
        return self.each(
            selector,
            """(box => it.contains(document.elementFromPoint(box.x + 9, box.y + 9))
                && box.y + Math.min(box.height, 100) <= innerHeight)(it.getBoundingClientRect())""",
        )

    def follow(self, view):
        """Goes to an address of the page that is open."""
        change = f"onhashchange = () => done(); location.hash = {json.dumps(view)};"
        self.evaluate(f"new Promise(done => {{ {change} }})")
        self.settle()

    def point_in(self, selector, across=0.5, down=0.5):
        code = "(it.scrollIntoView({block: 'center'}), it.getBoundingClientRect().toJSON())"
        box = self.evaluate(f"(it => {code})(document.querySelector({json.dumps(selector)}))")
        return round(box["x"] + across * box["width"]), round(box["y"] + down * box["height"])

    def point_at(self, selector, **where):
        self.mouse(("move", self.point_in(selector, **where)))
        self.settle()

    def click(self, selector, **where):
        point = self.point_in(selector, **where)
        self.mouse(("move", point), ("down", point), ("up", point))
        self.settle()

    def drag_across(self, selector):
        start, middle, end = (self.point_in(selector, across) for across in (0.02, 0.5, 0.98))
        self.mouse(("move", start), ("down", start), ("move", middle), ("move", end), ("up", end))
        self.settle()

    def choose(self, menu, value):
        self.each(menu, f"(it.value = {json.dumps(value)}, it.dispatchEvent(new Event('change')))")

    def press(self, key):
        self.key(key)
        self.settle()

    def type(self, text):
        self.insert(text)
        self.settle()

    def clipboard(self):
        self.click("#search")
        self.evaluate(
            """addEventListener("paste", event => {
                window.pasted = event.clipboardData.getData("text");
                event.preventDefault();
            })"""
        )
        self.press("Paste")
        return self.evaluate("window.pasted")
