from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 680}, "is_mobile": True, "has_touch": True}
VERBS = [{"verb": "吞", "slot": "object"}, {"verb": "lift", "slot": "subject"}]


def labels(site, task, desk):
    desk.is_in_state("saved")
    return [row["label"] for row in site.ada.judgments(task)]


def test_plausibility_takes_one_key(site, open_desk):
    rows = [{"subject": "man", "predicate": "swallow", "object": thing} for thing in ("paintball", "desk")]
    task = site.task(rows, kind="plausibility")
    desk = open_desk(task)
    for shown, key in (("man swallow paintball", "1"), ("man swallow desk", "2")):
        desk.shows(shown)
        desk.press(key)
    assert labels(site, task, desk) == ["yes", "no"]


def test_a_key_or_a_tap_places_a_noun_on_each_scale_at_phone_width(site, open_desk):
    task = site.task([{"noun": "dog"}, {"noun": "moon"}], kind="landmarks")
    desk = open_desk(task, **PHONE)
    desk.press(*"443")
    desk.page.get_by_role("button", name="cat – person").tap()
    desk.press("4")
    expect(desk.statement).to_be_in_viewport()
    desk.page.get_by_role("button", name="skin").tap()
    desk.shows("moon")
    expect(desk.page.locator(".question").first).to_be_in_viewport()
    assert labels(site, task, desk) == ["CAT", "CAR", "WOOD", "CAT-PERSON", "DUMBBELL-PERSON", "SKIN"]
    assert desk.page.evaluate("document.documentElement.scrollWidth") == 360


def test_elicitation_is_typed_and_can_be_revised(site, open_desk):
    task = site.task(VERBS, kind="elicitation")
    desk = open_desk(task)
    desk.press("Enter")
    desk.page.keyboard.type("pill, 2 sweets\nfuse\ndesk\n")
    desk.shows("lift")
    desk.press("Backspace")
    desk.shows("吞")
    desk.press("End")
    desk.page.keyboard.type(", soup\n\n\n")
    assert labels(site, task, desk) == ["pill", "2 sweets", "soup", "fuse", "desk"]
    desk.press("Escape", "s")
    expect(desk.page.get_by_text("All done")).to_be_visible()


def test_confirming_pinyin_with_a_digit_and_enter_changes_only_the_text(site, open_desk):
    desk = open_desk(site.task(VERBS, kind="elicitation"))
    field, ime = desk.page.locator("#item input").first, desk.page.context.new_cdp_session(desk.page)
    ime.send("Input.imeSetComposition", {"text": "yao", "selectionStart": 3, "selectionEnd": 3})
    assert desk.key_event(key="1", code="Digit1", isComposing=True)
    assert desk.key_event(key="Enter", code="Enter", isComposing=True)
    ime.send("Input.insertText", {"text": "药"})
    assert desk.key_event(key="Enter", code="Enter", keyCode=229)
    expect(field).to_have_value("药")
    expect(field).to_be_focused()
    desk.press("Enter")
    expect(field).not_to_be_focused()


def test_a_relation_shows_both_concepts_and_offers_each_predicate_as_a_sentence(site, open_desk):
    texts = ["Never go camping without a tent.", "After camping we sold the tent."]
    task = site.task([{"text": text, "subject": "camping", "object": "tent"} for text in texts], kind="relation")
    desk = open_desk(task)
    expect(desk.statement.locator("b")).to_have_text(["camping", "tent"])
    desk.page.get_by_role("button", name="camping requires tent.").click()
    desk.shows("sold")
    desk.press("0")
    assert labels(site, task, desk) == ["requires", "none"]


def test_ranking_takes_two_different_objects_of_the_set(site, open_desk):
    rows = [{"subject": "running", "predicate": "requires", "object": each} for each in ("shoes", "water", "jam")]
    task = site.task(rows, kind="ranking")
    desk = open_desk(task)
    desk.shows("running requires")
    expect(desk.page.locator("[data-question=most] button:visible")).to_have_count(3)
    desk.press(*"224")
    assert desk.chosen() == ["object_2"]
    desk.press("3")
    assert labels(site, task, desk) == ["object_2", "object_3"]
