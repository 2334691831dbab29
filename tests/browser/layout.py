"""Finding what is wrong with how a page looks."""

from axe_playwright_python.sync_playwright import Axe

NARROW = {"width": 320, "height": 640}
_RUN_AXE = "async (options) => (await axe.run(options)).violations"
_ONLY_COLOURS = {"runOnly": ["color-contrast", "link-in-text-block"]}
_BROKEN_WORDS = """(words) => {
  const broken = [];
  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) for (const word of words) {
    const text = texts.currentNode, start = text.data.indexOf(word), range = new Range();
    if (start < 0) continue;
    range.setStart(text, start);
    range.setEnd(text, start + word.length);
    if (range.getClientRects().length > 1) broken.push(text.parentElement.outerHTML);
  }
  return broken;
}"""


def broken_words(page, words):
    return page.evaluate(_BROKEN_WORDS, words)


def faults_of(page):
    page.wait_for_load_state()
    page.set_viewport_size(NARROW)
    faults = []
    if page.evaluate("document.documentElement.scrollWidth") > NARROW["width"]:
        faults.append("It scrolls sideways.")
    page.evaluate(Axe().axe_script)
    for scheme, options in (("light", {}), ("dark", _ONLY_COLOURS)):
        page.emulate_media(color_scheme=scheme)
        violations = page.evaluate(_RUN_AXE, {"resultTypes": ["violations"], **options})
        faults += [
            f"{scheme}: {violation['help']}: {violation['nodes'][0]['html']}"
            for violation in violations
            if violation["impact"] in ("serious", "critical")
        ]
    return faults
