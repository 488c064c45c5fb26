import gzip

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Item, Predicate
from candidates.knowledge.dumps import Dump
from candidates.knowledge.phrasings import template_for
from candidates.models import KnowledgeFile
from projects.errors import Refusal
from tests.candidates.steps import Steps, assertion, result_of
from tests.fixtures import run_jobs

ASSERTIONS = "".join(
    [
        assertion("UsedFor", "/c/en/ice_axe/n", "/c/en/climbing", 2, "You can use [[an ice axe]] for [[climbing]]"),
        assertion("UsedFor", "/c/en/ice_axe", "/c/en/climbing", 1),
        assertion("UsedFor", "/c/en/tent", "/c/en/camping", 1),
        assertion("UsedFor", "/c/en/rock", "/c/en/sleeping", 0.3),
        assertion("UsedFor", "/c/zh/帐篷", "/c/zh/露营"),
        assertion("IsA", "/c/en/tent", "/c/en/shelter", 4),
        assertion("Synonym", "/c/en/tent", "/c/fr/tente"),
        assertion("Synonym", "/c/en/tent/n", "/c/en/tent/v"),
        assertion("ExternalURL", "/c/en/tent", "http://dbpedia.org/resource/Tent"),
    ]
)
TUPLES = [("PersonX camps", "xNeed", "to pack"), ("PersonX camps", "xNeed", 'a "dry" spot')]


@pytest.fixture
def steps(site):
    return Steps(site.ada, site.task())


@pytest.fixture
def imports(steps):
    job = steps.upload("knowledge", gzip.compress(ASSERTIONS.encode()), "assertions.csv.gz")
    return f"knowledge/{result_of(job)['knowledge_file']}/imports"


def edges_of(tmp_path, content):
    (path := tmp_path / "dump").write_bytes(content.encode() if isinstance(content, str) else content)
    return [edge[:3] for edge in Dump(path, "dump")]


def test_the_preview_counts_languages_relations_and_what_is_left_out(steps, imports):
    (file,) = steps.get("knowledge/")["results"]
    counts = [(each["language"], each["relation"], each["count"], each["from_weight"]) for each in file["groups"]]
    assert counts == [("en", "UsedFor", 4, [3, 1]), ("zh", "UsedFor", 1, [1, 0]), ("en", "IsA", 1, [1, 1])]
    assert sorted(file["unusable"].values()) == [1, 1, 1]
    assert not Item.objects.exists()


def test_the_heaviest_chosen_edges_come_first_and_once(steps, imports):
    assert steps.run(imports, relations=["usedfor"], count=1)["added"] == 1
    item = Item.objects.get()
    assert item.content == {"subject": "ice axe", "predicate": "UsedFor", "object": "climbing"}
    assert item.provenance == {
        "source": "ConceptNet",
        "file": "assertions.csv.gz",
        "row": 1,
        "uri": "/a/[/r/UsedFor/,/c/en/ice_axe/n/,/c/en/climbing/]",
        "weight": 2,
        "licence": "cc:by/4.0",
        "evidence": ["You can use an ice axe for climbing"],
    }
    assert Predicate.objects.get().phrasing.sentence(item.content) == "ice axe is used for climbing."
    assert [steps.run(imports, relations=["UsedFor"])["added"] for _ in range(2)] == [1, 0]
    assert steps.run(imports, relations=["UsedFor"], min_weight=0)["added"] == 1


def test_chinese_edges_get_a_chinese_sentence_and_a_leads_own_is_kept(steps, imports):
    steps.run(imports, relations=["UsedFor"], language="zh")
    assert Predicate.objects.get().phrasing.sentence(Item.objects.get().content) == "帐篷可以用来露营。"
    Predicate.objects.update(template="{subject} / {object}")
    steps.run(imports, relations=["UsedFor"])
    assert Predicate.objects.get().template == "{subject} / {object}"


def test_a_tuple_of_an_unknown_relation_at_the_top_is_not_taken_for_a_title(tmp_path):
    assert len(edges_of(tmp_path, "My export\ncamp\txPacks\ttent\ncamp\txNeed\tto pack\n")) == 2


def test_an_unlisted_relation_reads_as_its_name():
    assert template_for("dbpedia/knownFor", "en") == "{subject}, known for: {object}."


def test_a_relation_or_language_that_the_file_lacks_is_refused_at_once(site, steps, imports):
    for choice, hint in (
        ({"relations": ["Uses"]}, "UsedFor, IsA"),
        ({"relations": ["IsA"], "language": "de"}, "en, zh"),
    ):
        assert hint in site.ada.post(f"tasks/{steps.task}/{imports}/", choice, 400)["detail"]


@pytest.mark.parametrize(
    "content",
    [
        'PersonX camps\txNeed\tto pack\nPersonX camps\toReact\tnone\nPersonX camps\txNeed\ta "dry" spot\nx\txWant\t\n',
        'head\trelation\ttail\r\nPersonX camps\txNeed\tto pack\r\nPersonX camps\txNeed\t"a ""dry"" spot"\r\n',
        'PersonX camps @@ xNeed\tto pack| None| a "dry" spot\n',
        "event,oEffect,oReact,oWant,xAttr,xEffect,xIntent,xNeed,xReact,xWant,prefix,split\n"
        'PersonX camps,[],"[""none""]",[],[],[],[],"[""to pack"", ""a \\""dry\\"" spot""]",[],[],[],trn\n',
    ],
    ids=["2020", "saved again", "grouped", "2019"],
)
def test_each_layout_of_atomic_gives_the_same_tuples(tmp_path, content):
    assert edges_of(tmp_path, content) == TUPLES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ASSERTIONS[:150], "row 1: this is not a whole ConceptNet assertion"),
        (gzip.compress(ASSERTIONS.encode())[:-30], "unfinished gzip"),
        ("PersonX camps\txNeed\tto pack\nstray words\n", "row 2"),
        ("subject,predicate,object\na,b,c\n", "Items page"),
        ("tail\trelation\thead\nto pack\txNeed\tPersonX camps\n", "neither"),
        ("", "no data rows"),
    ],
    ids=["cut", "cut gzip", "stray", "other", "turned round", "empty"],
)
def test_a_broken_dump_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(Refusal, match=cause):
        edges_of(tmp_path, content)


def test_the_page_uploads_chooses_and_removes(site, steps, django_capture_on_commit_callbacks):
    browser, path = site.ada.browser(), f"/tasks/{steps.task}/knowledge/"
    job = browser.post(path, {"action": "upload", "file": SimpleUploadedFile("assertions.csv", ASSERTIONS.encode())})
    run_jobs()
    file = KnowledgeFile.objects.get()
    chosen = f"{path}?file={file.pk}"
    assert chosen in browser.get(job.url).text
    assert "tent is a kind of shelter." in browser.get(chosen).text
    choice = {"action": "add", "min_weight": 1, "count": 10}
    assert "Tick at least one" in browser.post(chosen, choice).text
    browser.post(f"{chosen}&language=zh", choice | {"relations": ["UsedFor"]})
    run_jobs()
    with django_capture_on_commit_callbacks(execute=True):
        browser.post(chosen, {"action": "remove"})
    assert not file.content.storage.exists(file.content.name)
    assert Item.objects.get().content["subject"] == "帐篷"


def test_annotators_read_a_new_relation_as_the_preview_showed_it(site, steps, imports):
    assert "tent is a kind of shelter." in site.ada.browser().get(f"/tasks/{steps.task}/knowledge/").text
    steps.run(imports, relations=["IsA"])
    (card,) = site.bo.claim(steps.task)
    assert "".join(text for text, _ in card["reading"]["parts"]) == "tent is a kind of shelter."


def test_edges_are_taken_from_a_file_in_a_bucket(bucket, steps, imports):
    assert steps.run(imports, relations=["IsA"])["added"] == 1
