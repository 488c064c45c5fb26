from django.db import models

from annotation.models import Task


class Proposal(models.Model):
    """An adversarial example that is not an item: it awaits the lead, or the lead has turned it down."""

    task = models.ForeignKey(Task, on_delete=models.PROTECT, related_name="adversarial_proposals")
    subject = models.TextField()
    predicate = models.TextField()
    object = models.TextField()
    intended = models.TextField(help_text="The key of the label that it should get.")
    cue = models.TextField()
    original = models.TextField(help_text="The triple_id of the triple that it was made from.")
    side = models.TextField(help_text="Whether the subject or the object was replaced.")
    replaced = models.TextField(help_text="The concept that stood there.")
    similarity = models.FloatField(help_text="How near that concept and its replacement are, up to 1.")
    is_dismissed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.subject} {self.predicate} {self.object}"
