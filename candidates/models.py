from django.db import models

from projects.models import Project


class Concept(models.Model):
    project = models.ForeignKey(Project, on_delete=models.PROTECT, related_name="concepts")
    name = models.TextField()
    type = models.TextField()

    def __str__(self) -> str:
        return self.name


class TextFile(models.Model):
    project = models.ForeignKey(Project, on_delete=models.PROTECT, related_name="text_files")
    name = models.TextField()
    sha256 = models.CharField(max_length=64)
    sentences = models.PositiveIntegerField(default=0)
    # Those that stand neither in an earlier file nor earlier in this one. Only they are counted.
    new_sentences = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.name


class TextBlock(models.Model):
    """Up to `SIZE` sentences of a file. A row for each sentence would make a million of them slow to store."""

    SIZE = 1000

    file = models.ForeignKey(TextFile, on_delete=models.CASCADE, related_name="blocks")
    # One sentence to a line, and for each the row of the file that it stands in.
    text = models.TextField()
    rows = models.JSONField()

    def __str__(self) -> str:
        return f"block {self.pk} of {self.file}"

    @property
    def sentences(self) -> list[str]:
        return self.text.split("\n")


class Pair(models.Model):
    """Two concepts that share a sentence. Derived from the concepts and the text, and stored in the order to ask in."""

    project = models.ForeignKey(Project, on_delete=models.PROTECT, related_name="pairs", db_constraint=False)
    first = models.TextField()
    second = models.TextField()
    first_type = models.TextField()
    second_type = models.TextField()
    count = models.PositiveIntegerField()
    # Its first few sentences, each as the id of its block times `TextBlock.SIZE`, plus its place in the block.
    addresses = models.JSONField()

    def __str__(self) -> str:
        return f"{self.first}, {self.second}"


class ProposedTriple(models.Model):
    """What the relation classifier read in the text. It is no item until a lead says so."""

    project = models.ForeignKey(Project, on_delete=models.PROTECT, related_name="proposed_triples", db_constraint=False)
    subject = models.TextField()
    predicate = models.TextField()
    object = models.TextField()
    score = models.FloatField(help_text="The model's probability, in the sentence that it is surest of.")
    evidence = models.JSONField(help_text="The sentences, surest first.")
    run = models.PositiveBigIntegerField(help_text="The run whose model proposed it.")

    def __str__(self) -> str:
        return f"{self.subject} {self.predicate} {self.object}"


class RatedWord(models.Model):
    """A verb or a noun of the project's concreteness table."""

    class Part(models.TextChoices):
        VERB = "verb"
        NOUN = "noun"

    project = models.ForeignKey(Project, on_delete=models.PROTECT, related_name="rated_words", db_constraint=False)
    word = models.TextField()
    part = models.CharField(max_length=4, choices=Part)
    concreteness = models.FloatField()
    file = models.TextField()
    is_chosen = models.BooleanField(db_default=False)

    def __str__(self) -> str:
        return self.word


class KnowledgeFile(models.Model):
    """An uploaded dump of another knowledge base, kept so that more can be taken from it later."""

    project = models.ForeignKey(Project, on_delete=models.PROTECT, related_name="knowledge_files")
    name = models.TextField()
    content = models.FileField()
    format = models.CharField(max_length=16)
    # For each language and relation: `count`, the counts from some weights up, and an `example`.
    groups = models.JSONField()
    # How many entries are no candidate, by reason.
    unusable = models.JSONField()

    def __str__(self) -> str:
        return self.name
