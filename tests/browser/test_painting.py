"""The grid paints no more than it must, and the result is that of painting everything."""

from playwright.sync_api import expect

_NOTE_TEXTS = """() => {
    const { prototype } = CanvasRenderingContext2D, { fillText } = prototype;
    window.painted = [];
    prototype.fillText = function (text, ...rest) {
        painted.push(text);
        fillText.call(this, text, ...rest);
    };
}"""


def test_a_changed_figure_is_painted_alone_and_leaves_no_trace(ana, ben):
    canvas = ana.page.get_by_test_id("data-grid-canvas")
    ana.page.evaluate(_NOTE_TEXTS)
    ben.enter("B2", "42")
    ana.sees(B2="42", B4="180.0")
    painted = ana.page.evaluate("painted")
    assert "180.0" in painted
    assert "Cash" not in painted
    patched = canvas.evaluate("(canvas) => canvas.toDataURL()")
    ana.press("ArrowRight")
    ana.page.wait_for_function("() => painted.includes('Cash')")
    assert canvas.evaluate("(canvas) => canvas.toDataURL()") == patched


def test_the_mouse_selects_from_where_the_keys_or_a_press_left_the_cursor(ana):
    box, mouse = ana.page.locator(".mark-active").bounding_box(), ana.page.mouse
    x, y, row_px = box["x"] + 50, box["y"] + 12, box["height"]
    mouse.move(x, y + 5 * row_px)
    ana.press("ArrowDown", "ArrowDown")
    ana.keyboard.down("Shift")
    mouse.down()
    mouse.up()
    ana.keyboard.up("Shift")
    expect(ana.page.get_by_label("Go to")).to_have_value("A3:A6")
    ana.press("ArrowUp")
    mouse.move(x, y + 7 * row_px)
    mouse.down()
    mouse.move(x, y + 9 * row_px, steps=2)
    mouse.up()
    expect(ana.page.get_by_label("Go to")).to_have_value("A8:A10")
