from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.db.models.functions import MD5
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.aggregation.adaptive import opening
from annotation.kinds import KINDS, RANKING, Kind, Question
from annotation.phrasing import Phrasing
from projects.models import Membership, Project


def between(low: int, high: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


class Aggregation(models.TextChoices):
    MODEL = "model", _("Weigh each vote by how reliable its annotator is")
    MAJORITY = "majority", _("Majority")
    UNANIMITY = "unanimity", _("Only where all agree")
    AT_LEAST = "at_least", _("Only where enough agree")


class Task(models.Model):
    project = models.ForeignKey(Project, on_delete=models.PROTECT, related_name="tasks")
    name = models.CharField(_("name"), max_length=200)
    kind = models.CharField(_("kind"), max_length=32)
    question_data = models.JSONField()
    # The landmark task whose nouns this one asks further attributes of.
    extends = models.ForeignKey("self", null=True, on_delete=models.PROTECT, related_name="extensions")
    instructions_version = models.PositiveIntegerField(default=1)
    is_open = models.BooleanField(
        _("Open for annotation"), default=True, help_text=_("A closed task hands out no more items.")
    )
    overlap = models.PositiveSmallIntegerField(
        _("judgments per item"),
        default=3,
        validators=between(1, 100),
        help_text=_("Agreement needs at least two. An odd number avoids ties."),
    )
    budget = models.FloatField(
        _("budget: average judgments per item"),
        null=True,
        blank=True,
        validators=between(1, 100),
        help_text=_(
            "Leave it empty to give every item the same number. With a budget, the number above is the most that an "
            "item gets, and further judgments go to the items in most doubt."
        ),
    )
    aggregation = models.CharField(
        _("how votes become a label"), max_length=16, choices=Aggregation, default=Aggregation.MODEL
    )
    at_least = models.PositiveSmallIntegerField(
        _("votes that are enough"), default=3, validators=between(1, 100), help_text=_("For the last rule only.")
    )
    check_percent = models.PositiveSmallIntegerField(
        _("hidden gold checks, in percent of the work"),
        default=5,
        validators=between(0, 33),
        help_text=_(
            "Each is a gold item that the person has never had. Someone clearly under the pass mark is paused."
        ),
    )
    lease_minutes = models.PositiveIntegerField(
        _("minutes that an item is held"),
        default=15,
        validators=between(1, 10_080),
        help_text=_("After that, an item that someone left unanswered goes to others."),
    )
    judge_imported = models.BooleanField(
        _("Also ask about items that came with a label"),
        default=False,
        help_text=_("Once an item has all its judgments, they replace the imported label."),
    )
    test_size = models.PositiveSmallIntegerField(_("items in a test"), default=10, validators=between(2, 100))
    pass_mark = models.PositiveSmallIntegerField(_("right answers to pass"), default=8, validators=between(1, 100))
    max_attempts = models.PositiveSmallIntegerField(_("attempts allowed"), default=2, validators=between(1, 10))
    graded_questions = models.JSONField(default=list)
    # When a sentence of the project's predicates last changed. Each process caches the sentences by it.
    rephrased_at = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("task", args=[self.pk])

    def refresh_from_db(self, *args: Any, **kwargs: Any) -> None:
        super().refresh_from_db(*args, **kwargs)
        for derived in ("spec", "shown_questions"):
            self.__dict__.pop(derived, None)

    @cached_property
    def spec(self) -> Kind:
        """The task's kind, with this task's own questions."""
        return KINDS[self.kind].asking([Question.from_data(data) for data in self.question_data])

    @cached_property
    def shown_questions(self) -> list[Question]:
        """The questions in the reader's language."""
        return [question.translated(gettext) for question in self.questions]

    @property
    def title(self) -> str:
        """The name, in the reader's language for as long as it is the kind's own."""
        return gettext(self.name) if self.name == KINDS[self.kind].name else self.name

    @property
    def questions(self) -> tuple[Question, ...]:
        return self.spec.questions

    @property
    def opening(self) -> int:
        """The judgments that every item gets."""
        return self.overlap if self.budget is None else opening(self.budget, self.overlap)

    @property
    def has_labels(self) -> bool:
        """A ranking's options are places in a set, so its votes become scores and not labels."""
        return self.spec.has_options and self.kind != RANKING.key

    @property
    def balanced_question(self) -> str:
        """The graded question by whose answers tests and checks are balanced."""
        return self.spec.target if self.spec.target in self.graded_questions else self.graded_questions[0]

    @property
    def instructions(self) -> str:
        return self.instruction_versions.get(version=self.instructions_version).text


class Instructions(models.Model):
    """What annotators were told, and how the questions were worded, at one time."""

    task = models.ForeignKey(Task, on_delete=models.PROTECT, related_name="instruction_versions")
    version = models.PositiveIntegerField()
    text = models.TextField()
    question_data = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "version"], name="one_text_per_version")]

    def __str__(self) -> str:
        return f"{self.task} v{self.version}"


class Predicate(models.Model):
    class Side(models.TextChoices):
        SUBJECT = "subject", _("the subject")
        OBJECT = "object", _("the object")

    project = models.ForeignKey(Project, on_delete=models.PROTECT, related_name="predicates")
    name = models.TextField()
    folded_name = models.TextField()
    template = models.CharField(_("sentence"), max_length=300)
    concept_side = models.CharField(_("one thinks of"), max_length=8, choices=Side, default=Side.SUBJECT)
    example = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(F("project"), MD5("folded_name"), name="predicates_differ")]

    def __str__(self) -> str:
        return self.name

    @property
    def phrasing(self) -> Phrasing:
        return Phrasing(self.template, self.concept_side)


class ItemQuerySet(models.QuerySet["Item"]):
    def work(self) -> "ItemQuerySet":
        return self.filter(gold__isnull=True, is_retired=False)

    def bank(self) -> "ItemQuerySet":
        return self.filter(gold__isnull=False, is_retired=False)

    def locked_ids(self) -> list[int]:
        """Everyone who waits for several items takes them in the order of the queue, so that none deadlock."""
        ordered = self.order_by("-priority", "pk").select_for_update(no_key=True, of=["self"])
        return list(ordered.values_list("pk", flat=True))


class Item(models.Model):
    task = models.ForeignKey(Task, on_delete=models.PROTECT, related_name="items", db_index=False)
    external_id = models.TextField()
    key = models.CharField(max_length=32)
    content = models.JSONField()
    gold = models.JSONField(null=True)
    explanation = models.TextField(blank=True, db_default="")
    is_retired = models.BooleanField(db_default=False)
    # Where it came from: `source` names the way, and the other keys are that way's own.
    provenance = models.JSONField(db_default={})
    # The higher, the sooner. A round's choice comes before the planned split's order.
    round_rank = models.IntegerField(db_default=0)
    plan_rank = models.IntegerField(db_default=0)
    # The planned split's number of judgments, in place of the task's overlap.
    planned_overlap = models.PositiveSmallIntegerField(null=True)
    # Adaptive overlap: how many judgments doubt has called for, and whether the item is in the sample for kappa.
    doubt_overlap = models.PositiveSmallIntegerField(db_default=0)
    is_sampled = models.BooleanField(db_default=False)
    # `demand.derive_demand` sets these two from the task's settings and the fields above.
    priority = models.BigIntegerField(db_default=0)
    wanted = models.PositiveSmallIntegerField()
    # Open leases plus judgments that count.
    taken = models.PositiveSmallIntegerField(db_default=0)

    objects = ItemQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["task", "key"], name="items_differ"),
            models.UniqueConstraint(fields=["task", "external_id"], name="item_ids_differ"),
        ]
        indexes = [
            # Negated, not descending: only then can a claim start from a place in the middle.
            models.Index(F("task"), F("priority") * -1, F("id"), condition=Q(taken__lt=F("wanted")), name="item_queue"),
            models.Index(fields=["task"], condition=Q(gold__isnull=False), name="gold_items"),
        ]

    def __str__(self) -> str:
        return self.external_id

    def get_absolute_url(self) -> str:
        return reverse("item", args=[self.task_id, self.pk])

    def is_answered_by(self, answers: Mapping[str, Any], graded_questions: Iterable[str]) -> bool:
        gold = self.gold or {}
        return all(answers.get(key) == gold[key] for key in graded_questions if key in gold)


class Label(models.Model):
    """Aggregated ones are a copy for lists, which may lag. Exports and releases aggregate afresh."""

    class Source(models.TextChoices):
        IMPORTED = "imported", _("Imported")
        AGGREGATED = "aggregated", _("From the votes")
        ADJUDICATED = "adjudicated", _("Decided by a lead")

    item = models.ForeignKey(Item, on_delete=models.PROTECT, related_name="labels", db_index=False)
    source = models.CharField(max_length=16, choices=Source)
    answers = models.JSONField()
    # Of an aggregated label. Where the rule decides nothing, the answer is missing and the confidence 0.
    confidence = models.FloatField(null=True)
    votes = models.PositiveIntegerField(null=True)
    is_disputed = models.BooleanField(db_default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "source"], name="one_label_per_source")]

    def __str__(self) -> str:
        return f"{self.source} label of {self.item}"


class Upkeep(models.Model):
    """When something was last computed from a task's judgments, and from which."""

    task = models.ForeignKey(Task, on_delete=models.PROTECT, related_name="+", db_index=False)
    name = models.CharField(max_length=32)
    fingerprint = models.TextField()
    rests_until = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "name"], name="one_upkeep_per_name")]

    def __str__(self) -> str:
        return f"{self.name} of {self.task}"


class Standing(models.TextChoices):
    TESTING = "testing", _("Taking the test")
    PASSED = "passed", _("Passed")
    FAILED = "failed", _("Did not pass")
    PAUSED = "paused", _("Paused")


class Seat(models.Model):
    """A member's standing in one task, from their first claim on."""

    task = models.ForeignKey(Task, on_delete=models.PROTECT, related_name="seats", db_index=False)
    member = models.ForeignKey(Membership, on_delete=models.PROTECT, related_name="seats")
    standing = models.CharField(max_length=8, choices=Standing)
    is_set_aside = models.BooleanField(db_default=False)
    # The items of work still to hand out before the next gold check; None until the first gap is drawn.
    until_check = models.IntegerField(null=True)
    # The place in the queue of the last item handed out.
    last_priority = models.BigIntegerField(db_default=0)
    last_item = models.BigIntegerField(db_default=0)
    saved_at = models.DateTimeField(null=True)
    # Spent on answers, those of tests and revisions included, with pauses cut off.
    active_seconds = models.FloatField(db_default=0)
    resumed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "member"], name="one_seat_per_member")]

    def __str__(self) -> str:
        return f"{self.member} in {self.task}"

    @property
    def standing_now(self) -> str:
        """Whoever is set aside is paused for that long."""
        return Standing.PAUSED if self.is_set_aside and self.standing == Standing.PASSED else self.standing

    @property
    def assignments(self) -> models.QuerySet["Assignment"]:
        return Assignment.objects.filter(task=self.task_id, member=self.member_id)


class Allowance(models.Model):
    """The one task that a study participant may enter, and how many items they get there."""

    member = models.OneToOneField(Membership, on_delete=models.PROTECT, related_name="allowance")
    task = models.ForeignKey(Task, on_delete=models.PROTECT, related_name="allowances")
    limit = models.PositiveIntegerField()
    # Where the desk sends them when every answer is saved and no item is left for them.
    finish_path = models.TextField()

    def __str__(self) -> str:
        return f"{self.limit} items for {self.member}"

    @property
    def left(self) -> int:
        answered = Assignment.objects.filter(task=self.task_id, member=self.member_id, state=Assignment.State.ANSWERED)
        return max(0, self.limit - answered.filter(attempt=None).count())


class Attempt(models.Model):
    """One sitting of the qualification test, with the rules as they were when it began."""

    seat = models.ForeignKey(Seat, on_delete=models.PROTECT, related_name="attempts")
    size = models.PositiveSmallIntegerField()
    pass_mark = models.PositiveSmallIntegerField()
    graded_questions = models.JSONField()
    score = models.PositiveSmallIntegerField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"attempt of {self.seat}"


class Assignment(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        ANSWERED = "answered"
        SKIPPED = "skipped"
        EXPIRED = "expired"

    task = models.ForeignKey(Task, on_delete=models.PROTECT, related_name="assignments", db_index=False)
    item = models.ForeignKey(Item, on_delete=models.PROTECT, related_name="assignments", db_index=False)
    member = models.ForeignKey(Membership, on_delete=models.PROTECT, related_name="assignments", db_index=False)
    attempt = models.ForeignKey(
        Attempt, null=True, on_delete=models.PROTECT, related_name="assignments", db_index=False
    )
    state = models.CharField(max_length=8, choices=State, default=State.OPEN)
    # None in a test, whose items wait for the candidate.
    leased_until = models.DateTimeField(null=True)
    # The number of the current judgment; 0 before the first.
    revision = models.PositiveIntegerField(db_default=0)
    # False for a test answer, a check, one set aside, and one that came after its lease when the item was full.
    counts = models.BooleanField(db_default=False)
    # It counted until its author's judgments were set aside.
    is_set_aside = models.BooleanField(db_default=False)
    is_check = models.BooleanField(db_default=False)
    is_correct = models.BooleanField(null=True)
    answered_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "member"], name="one_assignment_per_person")]
        indexes = [
            models.Index(fields=["task", "member"], condition=Q(state="open"), name="open_assignments"),
            models.Index(fields=["task", "member", "answered_at"], condition=Q(state="answered"), name="answers"),
            models.Index(fields=["attempt"], condition=Q(attempt__isnull=False), name="test_assignments"),
            models.Index(fields=["task", "member"], condition=Q(is_check=True), name="gold_checks"),
        ]

    def __str__(self) -> str:
        return f"{self.item} for {self.member}"


class Flag(models.Model):
    assignment = models.ForeignKey(Assignment, on_delete=models.PROTECT, related_name="flags", db_index=False)
    comment = models.TextField()
    is_resolved = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(F("assignment"), MD5("comment"), name="flags_differ")]

    def __str__(self) -> str:
        return self.comment


class StruckWord(models.Model):
    item = models.ForeignKey(Item, on_delete=models.PROTECT, related_name="struck_words")
    folded_word = models.TextField()

    def __str__(self) -> str:
        return self.folded_word


def is_work(task: Task, item: str) -> Q:
    """That the outer row's `item` is neither gold nor retired. Those are few, so this is quicker than a join."""
    return Q(~Exists(task.items.filter(Q(gold__isnull=False) | Q(is_retired=True), pk=OuterRef(item))))


class JudgmentQuerySet(models.QuerySet["Judgment"]):
    def current(self) -> "JudgmentQuerySet":
        return self.filter(assignment__state=Assignment.State.ANSWERED, revision=F("assignment__revision"))

    def of_work(self, task: Task) -> "JudgmentQuerySet":
        """Those that count, and the late ones."""
        return self.current().filter(
            is_work(task, "assignment__item"), assignment__task=task, assignment__is_set_aside=False
        )

    def counted(self, task: Task) -> "JudgmentQuerySet":
        """The judgments behind every statistic, export and label."""
        return self.of_work(task).filter(assignment__counts=True)


class Judgment(models.Model):
    """Append-only: revising an answer adds a row."""

    assignment = models.ForeignKey(Assignment, on_delete=models.PROTECT, related_name="judgments", db_index=False)
    revision = models.PositiveIntegerField()
    answers = models.JSONField()
    instructions_version = models.PositiveIntegerField()
    seconds = models.FloatField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = JudgmentQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "revision"], name="one_judgment_per_revision")]

    def __str__(self) -> str:
        return f"{self.assignment}, revision {self.revision}"
