from projects.errors import gettext_noop
from projects.jobs.kinds import JobKind, register


def _step(key: str, title: str, handler: str, result: str, page: str) -> JobKind:
    return register(JobKind(key, title, f"candidates.{handler}", f"candidates/results/{result}.html", page))


CONCEPTS = _step("concepts", gettext_noop("Import of concepts"), "mining.sources.run_concepts", "matched", "mining")
TEXT = _step("text", gettext_noop("Import of text"), "mining.sources.run_text", "matched", "mining")
REMOVAL = _step("source removal", gettext_noop("Matching again"), "mining.sources.run_removal", "matched", "mining")
SENTENCES = _step("sentences", gettext_noop("Pairs to ask about"), "mining.sentences.run_sending", "added", "mining")
CONFIRMED = _step("confirmed", gettext_noop("Confirmed triples"), "mining.triples.run_confirmed", "added", "mining")
ACCEPTED = _step("accepted", gettext_noop("Proposed triples"), "mining.proposals.run_acceptance", "added", "mining")
# The one step that needs a model. `modeling` registers its kind under this key.
READING_KEY = "reading"

RATINGS = _step("ratings", gettext_noop("Concreteness table"), "events.vocabulary.run_ratings", "ratings", "events")
VOCABULARY = _step("vocabulary", gettext_noop("Vocabulary"), "events.vocabulary.run_vocabulary", "added", "events")
EVENTS = _step("events", gettext_noop("Joining of events"), "events.building.run_events", "added", "events")

SURVEY = _step("survey", gettext_noop("Knowledge base"), "knowledge.importing.run_survey", "surveyed", "knowledge")
EDGES = _step(
    "edges", gettext_noop("Triples from a knowledge base"), "knowledge.importing.run_edges", "added", "knowledge"
)
