from adversarial.models import Proposal
from candidates.models import ProposedTriple


def route_ids(site, ids, hostile):
    triple = dict.fromkeys(("subject", "predicate", "object"), hostile)
    made_from = {"cue": hostile, "original": hostile, "side": "subject", "replaced": hostile, "similarity": 0}
    Proposal.objects.create(task_id=ids["task_id"], intended="salient", **triple, **made_from)
    ProposedTriple.objects.create(project_id=ids["project_id"], score=1, evidence=[hostile], run=1, **triple)
    return {}
