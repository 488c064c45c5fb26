from typing import Any

from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotation.adaptive_overlap import spending_of
from annotation.assignment import MAX_CLAIM
from annotation.item_files import MAX_FIELD_LENGTH
from annotation.kinds import CHOICE, KINDS
from annotation.models import Flag, Standing, Task
from annotation.own_questions import MAX_NAME_LENGTH, own_question
from annotation.project_templates import PROJECT_TEMPLATES

Plain = serializers.Serializer[Any]


def name_field(**options: Any) -> serializers.CharField:
    """Text that names something which exists: an item, a word, a predicate."""
    return serializers.CharField(max_length=MAX_FIELD_LENGTH, **options)


class OptionSerializer(Plain):
    key = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    score = serializers.FloatField()


class QuestionSerializer(Plain):
    key = serializers.CharField()
    title = serializers.CharField()
    prompt = serializers.CharField()
    ordinal = serializers.BooleanField()
    options = OptionSerializer(many=True)


class TaskSerializer(serializers.ModelSerializer[Task]):
    project = serializers.IntegerField(source="project_id", read_only=True)
    questions = QuestionSerializer(source="shown_questions", many=True, read_only=True)
    graded_questions = serializers.ListField(child=name_field(), required=False, max_length=100)

    class Meta:
        model = Task
        fields = [
            "id",
            "project",
            "kind",
            "name",
            "questions",
            "instructions_version",
            "is_open",
            "overlap",
            "budget",
            "aggregation",
            "at_least",
            "check_percent",
            "lease_minutes",
            "judge_imported",
            "test_size",
            "pass_mark",
            "max_attempts",
            "graded_questions",
        ]
        read_only_fields = ["kind", "instructions_version"]
        extra_kwargs = {"name": {"required": False}}


class SpendingSerializer(Plain):
    items = serializers.IntegerField(help_text="Those that want or have judgments.")
    opened = serializers.IntegerField(help_text="Items that have had their opening judgments.")
    sampled = serializers.IntegerField(help_text="Items of the random sample for kappa.")
    allowed = serializers.IntegerField(help_text="The budget times the items.")
    asked = serializers.IntegerField(help_text="Judgments made, under way or in the queue.")
    reserved = serializers.IntegerField(help_text="Kept for the items that have not had their opening.")
    room = serializers.IntegerField(help_text="What can still go to the items in doubt.")
    saved = serializers.IntegerField(help_text="On the opened items, against the maximum for each.")


class TaskDetailSerializer(TaskSerializer):
    spending = serializers.SerializerMethodField(help_text="For a lead, in a task with a `budget`; else null.")

    class Meta(TaskSerializer.Meta):
        fields = [*TaskSerializer.Meta.fields, "spending"]

    @extend_schema_field(SpendingSerializer(allow_null=True))
    def get_spending(self, task: Task) -> dict[str, int] | None:
        if task.budget is None or not self.context["member"].is_lead:
            return None
        return SpendingSerializer(spending_of(task, task.budget)).data


class NewOptionField(serializers.CharField):
    """A label, or `{"key", "label"}`."""

    def run_validation(self, data: Any = serializers.empty) -> Any:
        key, label = (data.get("key"), data.get("label")) if isinstance(data, dict) else (data, data)
        check = super().run_validation
        return check(label if key is None else key), check(key if label is None else label)


class NewQuestionSerializer(Plain):
    key = serializers.CharField(required=False, max_length=MAX_NAME_LENGTH, help_text="Its name in files.")
    title = serializers.CharField(required=False, max_length=MAX_NAME_LENGTH)
    prompt = serializers.CharField(required=False, max_length=500)
    ordinal = serializers.BooleanField(default=False, help_text="Whether the options are a scale, from low to high.")
    options = serializers.ListField(
        child=NewOptionField(max_length=MAX_NAME_LENGTH), help_text='Labels, or `{"key", "label"}`.'
    )


class NewTaskSerializer(TaskSerializer):
    questions = NewQuestionSerializer(many=True, required=False, help_text="For a `choice` task.")  # type: ignore[assignment]
    project = serializers.IntegerField()
    kind = serializers.ChoiceField(list(KINDS))
    is_open = serializers.BooleanField(default=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "questions" in attrs and attrs["kind"] != CHOICE.key:
            raise serializers.ValidationError(gettext("Only a choice task takes questions of your own."))
        return attrs | {"questions": [own_question(**each) for each in attrs.get("questions", [])]}


class UploadSerializer(Plain):
    file = serializers.FileField(allow_empty_file=True, help_text="CSV, TSV, JSON, JSON Lines or xlsx.")


class ClaimSerializer(Plain):
    count = serializers.IntegerField(default=1, min_value=0, help_text=f"At most {MAX_CLAIM} are handed out.")


class AnswerSerializer(Plain):
    answers = serializers.DictField(required=False, help_text="For each question an option key, or a list of words.")
    skip = serializers.BooleanField(default=False, help_text="Skip the item instead of answering.")
    flag = serializers.CharField(required=False, max_length=2000, help_text="A comment for the lead.")
    claim = serializers.IntegerField(default=0, min_value=0, help_text="Then top your leases up to this many.")
    revision = serializers.IntegerField(required=False, allow_null=True, min_value=0, help_text="The last you saw.")
    seconds = serializers.FloatField(required=False, min_value=0, max_value=10**9, help_text="Time on the item.")
    instructions_version = serializers.IntegerField(required=False, min_value=1)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["skip"] == ("answers" in attrs) and (attrs["skip"] or "flag" not in attrs):
            raise serializers.ValidationError(gettext("Send either answers or skip, or a flag alone."))
        return attrs


class CardSerializer(Plain):
    id = serializers.IntegerField()
    item = serializers.DictField(help_text="The item's id and fields.")
    reading = serializers.DictField(help_text="The item as a sentence, and the words for the slots of the prompts.")
    revision = serializers.IntegerField()
    answers = serializers.DictField(allow_null=True, help_text="Your own.")


class ClaimedSerializer(Plain):
    assignments = CardSerializer(many=True)
    qualification = serializers.ChoiceField(Standing.choices)
    instructions_version = serializers.IntegerField()
    revision = serializers.IntegerField(required=False, help_text="Of the answers that this request saved.")


class GradedSerializer(Plain):
    item = serializers.DictField()
    correct = serializers.BooleanField()
    explanation = serializers.CharField()
    answers = serializers.DictField()
    expected = serializers.DictField()


class ReportSerializer(Plain):
    state = serializers.ChoiceField(Standing.choices)
    can_retake = serializers.BooleanField()
    report = GradedSerializer(many=True)


class TemplateSerializer(Plain):
    template = serializers.ChoiceField(list(PROJECT_TEMPLATES))


class FlagSerializer(serializers.ModelSerializer[Flag]):
    item = serializers.CharField(source="assignment.item.external_id")
    worker = serializers.CharField(source="assignment.member.name")

    class Meta:
        model = Flag
        fields = ["id", "item", "worker", "comment", "is_resolved", "created_at"]


class ItemSerializer(Plain):
    """A triple. Other kinds of item have `item_id` and their own fields."""

    triple_id = serializers.CharField()
    subject = serializers.CharField()
    predicate = serializers.CharField()
    object = serializers.CharField()


class AgreementSerializer(Plain):
    questions = serializers.DictField(child=serializers.DictField(), help_text="As `bsee agreement --json`.")
    simulated = serializers.BooleanField(help_text="Whether simulated annotators are among the raters.")
