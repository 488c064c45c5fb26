from django.urls import path

from candidates.api import events, knowledge, mining, proposals
from candidates.views.events import events_page
from candidates.views.knowledge import knowledge_page
from candidates.views.mining import mining_page

API = "api/v1/tasks/<int:task_id>"

urlpatterns = [
    path("tasks/<int:task_id>/mining/", mining_page, name="mining"),
    path("tasks/<int:task_id>/events/", events_page, name="events"),
    path("tasks/<int:task_id>/knowledge/", knowledge_page, name="knowledge"),
    path(f"{API}/mining/", mining.Overview.as_view()),
    path(f"{API}/mining/concepts/", mining.Concepts.as_view()),
    path(f"{API}/mining/texts/", mining.Texts.as_view()),
    path(f"{API}/mining/removals/", mining.Removals.as_view()),
    path(f"{API}/mining/pairs/", mining.Pairs.as_view()),
    path(f"{API}/mining/sentences/", mining.Sentences.as_view()),
    path(f"{API}/mining/triples/", mining.Triples.as_view()),
    path(f"{API}/mining/proposals/", proposals.Proposals.as_view()),
    path(f"{API}/mining/proposals/acceptances/", proposals.Acceptances.as_view()),
    path(f"{API}/events/", events.Events.as_view()),
    path(f"{API}/events/ratings/", events.Ratings.as_view()),
    path(f"{API}/events/vocabulary/", events.Vocabulary.as_view()),
    path(f"{API}/knowledge/", knowledge.Files.as_view()),
    path(f"{API}/knowledge/<int:knowledge_file_id>/", knowledge.FileDetail.as_view()),
    path(f"{API}/knowledge/<int:knowledge_file_id>/imports/", knowledge.Imports.as_view()),
]
