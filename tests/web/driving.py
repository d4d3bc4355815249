"""Using the page as a person would."""

import contextlib
from urllib.parse import parse_qsl

_ON_SCREEN = """(sheet, places) => places.map(([x, y]) => {
    const place = new DOMPoint(x, y).matrixTransform(sheet.getScreenCTM());
    return [place.x, place.y];
})"""


class Visitor:
    def __init__(self, page, server):
        self.page, self.home = page, f"http://127.0.0.1:{server.port}/"

    @classmethod
    @contextlib.contextmanager
    def of(cls, page, server):
        """Fails the test if a script fails, or if anything is asked of another site."""
        visitor, faults = cls(page, server), []

        def check(request):
            if visitor.home[:-1] not in request.url:
                faults.append(request.url)

        listeners = {"pageerror": lambda error: faults.append(error), "request": check}
        page.set_default_timeout(120_000)
        for event, listener in listeners.items():
            page.on(event, listener)
        yield visitor
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
        assert not faults

    def open(self, address, *, wait=True):
        if not self.page.url.startswith(self.home):
            self.page.goto(self.home)
        self.page.evaluate(
            """address => new Promise(shown => {
                history.replaceState(null, "", "#elsewhere");
                addEventListener("hashchange", () => shown(), {once: true});
                location.hash = address;
            })""",
            f"#/{address}",
        )
        if wait:
            self.wait()

    def wait(self):
        self.page.wait_for_function("() => !document.querySelector('[aria-busy=true]')", polling=25)

    @property
    def state(self):
        return dict(parse_qsl(self.page.evaluate("() => location.hash").partition("?")[2]))

    def text(self, selector):
        return self.page.locator(selector).first.inner_text().strip()

    def count(self, selector):
        return self.page.locator(selector).count()

    def click(self, selector):
        self.page.locator(selector).first.click(force=True)  # No need to watch it settle.
        self.wait()

    def press(self, label, within="main"):
        self.click(f"{within} button:text-is('{label}')")

    def choose(self, label, option):
        self.page.locator(f"select[aria-label='{label}']").select_option(label=option)
        self.wait()

    def enter(self, label, text):
        self.page.locator(f"label:has-text('{label}') input").first.fill(text)
        self.keys("Enter")

    def keys(self, *keys, on=None):
        if on:
            self.page.locator(on).first.focus()
        for key in keys:
            self.page.keyboard.press(key)
            self.wait()

    def on_screen(self, places):
        sheet = self.page.locator(".sheet")
        sheet.evaluate("sheet => sheet.scrollIntoView({block: 'nearest'})")
        return sheet.evaluate(_ON_SCREEN, places)

    def click_at(self, place):
        self.page.mouse.click(*self.on_screen([place])[0])
        self.wait()

    def tap_at(self, place):
        self.page.touchscreen.tap(*self.on_screen([place])[0])
        self.wait()

    def drag(self, *places):
        first, *rest = self.on_screen(places)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for place in rest:
            self.page.mouse.move(*place)
        self.page.mouse.up()
        self.wait()

    def swipe(self, *places):
        screen = self.page.context.new_cdp_session(self.page)
        for index, (x, y) in enumerate(self.on_screen(places)):
            kind = "touchMove" if index else "touchStart"
            screen.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        screen.detach()
        self.wait()

    @property
    def is_over(self):
        return self.count(".status.over") == 1
