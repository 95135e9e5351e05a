"""What a person does in the pages, each step waiting for its outcome."""

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"
PHONE = {"width": 360, "height": 740}


def told(page, notice):
    expect(page.locator("#notice")).to_contain_text(notice)
    expect(page.locator("[aria-busy]")).to_have_count(0)


def press(page, key, notice):
    page.locator("#notice").evaluate("notice => notice.textContent = ''")
    page.keyboard.press(key)
    told(page, notice)


def fits_a_phone(page):
    before = page.viewport_size
    page.set_viewport_size(PHONE)
    width = page.evaluate("document.documentElement.scrollWidth")
    page.set_viewport_size(before)
    return width <= PHONE["width"]
