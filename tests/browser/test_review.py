import csv

from playwright.sync_api import expect

from tests.fixtures import triples


def test_a_lead_works_through_the_queue_by_keyboard(site, new_page):
    task = site.task(triples(25), overlap=3, aggregation="majority")
    votes = [{"item": f"t{n}", "worker": m, "label": int(m > 0)} for n in range(25) for m in range(3)]
    site.ada.upload(task, votes, to="judgments")
    page = new_page()
    page.goto(site.ada.invite(site.project, "Di", "lead").link)
    page.get_by_role("button", name="Continue").click()
    page.wait_for_url("**/projects/*/")
    page.goto(f"/tasks/{task}/review/")
    current, keys = page.locator("#item-link"), page.keyboard
    expect(page.locator("#votes")).to_contain_text("67% sure")

    keys.press("Control+2")
    for _ in range(5):
        keys.down("Enter")
    keys.up("Enter")
    expect(current).to_have_text("t1")
    for key in ("Numpad2", "Enter", "r", "u", "u", "s", "r", "g"):
        keys.press(key)
    keys.type("1 good reason")
    keys.press("Enter")
    expect(current).to_have_text("t5")
    page.context.set_offline(True)
    keys.press("Enter")
    expect(page.locator("#unsaved")).to_be_visible()
    page.context.set_offline(False)
    for number in range(6, 25):
        expect(current).to_have_text(f"t{number}")
        keys.press("1")
    expect(page.get_by_text("That was the last one")).to_be_visible()
    expect(page.get_by_text("All saved")).to_be_visible()

    assert [case["item"]["triple_id"] for case in site.ada.get(f"tasks/{task}/review/")["results"]] == ["t2"]
    rows = csv.DictReader(site.ada.get(f"tasks/{task}/results.csv").decode().splitlines())
    labels = [(row["triple_id"], row["salience"], row["source"]) for row in rows]
    assert labels[:4] == [
        ("t0", "salient", "adjudicated"),
        ("t1", "not_salient", "adjudicated"),
        ("t2", "salient", "aggregated"),
        ("t5", "salient", "adjudicated"),
    ]
    page.goto(f"/tasks/{task}/qualification/")
    expect(page.get_by_text("1 good reason")).to_be_visible()
