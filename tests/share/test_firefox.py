"""The shared page in real Firefox, from `file://`."""

from tests.cli.calling import data, write
from tests.share.firefox import firefox
from tests.share.pages import shared


def test_it_starts_rolls_and_drops_a_slow_question(folder, runtime):
    page = shared("game.html", write("game.rules", "rule a\n  result 3d1000\n"), "--runtime", runtime)
    with firefox(folder / "profile") as browser:
        browser.send("Navigate", url=page.as_uri())
        browser.find("//body[not(contains(@class, 'reading'))]//*[@id='chart']/*")
        browser.click("//*[@id='roll']")
        seed = browser.text("//*[contains(@class, 'seed')]").split()[-1]
        assert browser.text("//*[contains(@class, 'result')]") == str(data("roll game.rules --seed", seed)["result"])
        browser.write("rule a\n  result 9999d1000kh5000")
        browser.click("//button[. = 'Estimate by rolling']")
        browser.find("//*[@id='progress'][not(@hidden)]")
        browser.write("rule a\n  result d8 > 5")
        browser.find("//*[@id='chart']//*[. = '37.50%']")
