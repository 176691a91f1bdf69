"""What the tests read from the page, and the actions that take more than one step."""


def boundaries(page):
    return page.eval_on_selector_all("section", "all => all.slice(1).map(card => Number(card.id.split('-')[1]))")


def titles(page):
    return page.eval_on_selector_all(".title", "all => all.map(field => field.value)")


def focused(page):
    return page.evaluate("document.activeElement.id")


def top_of(page, selector):
    return page.locator(selector).bounding_box()["y"]


def toggle_boundary(page, sentence):
    page.press(f"#s{sentence}", "Enter")


def slide(page, *keys):
    for key in keys:
        page.press("#level", key)


def drag_slider(page, *steps):
    """Take hold of the slider's thumb, drag it over these steps, and let go."""
    box = page.locator("#level").bounding_box()
    last, thumb = int(page.get_attribute("#level", "max")), 16

    def move_to(step):
        page.mouse.move(box["x"] + thumb / 2 + (box["width"] - thumb) * step / last, box["y"] + box["height"] / 2)

    move_to(int(page.input_value("#level")))
    page.mouse.down()
    for step in steps:
        move_to(step)
        assert page.input_value("#level") == str(step)
    page.mouse.up()
