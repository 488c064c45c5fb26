from tests.candidates.steps import Steps, result_of


def route_ids(site, ids, hostile):
    steps = Steps(site.ada, ids["task_id"])
    steps.concepts(**{hostile: [hostile, "tent"]})
    steps.text(f"{hostile} tent")
    ratings = [{"word": hostile, "concreteness": 5, "pos": pos} for pos in ("Verb", "Noun")]
    result_of(steps.upload("events/ratings", ratings, "ratings.csv"))
    dump = steps.upload("knowledge", f"{hostile}\txWant\t{hostile} too\nrun\t{hostile}\tshoes", "atomic.tsv")
    return {"knowledge_file_id": result_of(dump)["knowledge_file"]}
