from typing import Any

from rest_framework import serializers

from annotation.assignment import MAX_CLAIM
from annotation.kinds import KINDS
from annotation.models import Standing, Task
from projects.templating import translated

Plain = serializers.Serializer[Any]


class TranslatedField(serializers.CharField):
    def to_representation(self, value: str) -> str:
        return translated(value)


class OptionSerializer(Plain):
    key = serializers.CharField()
    label = TranslatedField()  # type: ignore[assignment]
    score = serializers.FloatField()


class QuestionSerializer(Plain):
    key = serializers.CharField()
    title = TranslatedField()
    prompt = TranslatedField()
    ordinal = serializers.BooleanField()
    options = OptionSerializer(many=True)


class TaskSerializer(serializers.ModelSerializer[Task]):
    project = serializers.IntegerField(source="project_id", read_only=True)
    questions = QuestionSerializer(many=True, read_only=True)
    graded_questions = serializers.ListField(child=serializers.CharField(), required=False, max_length=100)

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
            "lease_minutes",
            "judge_imported",
            "test_size",
            "pass_mark",
            "max_attempts",
            "graded_questions",
        ]
        read_only_fields = ["kind", "instructions_version"]
        extra_kwargs = {"name": {"required": False}}


class NewTaskSerializer(TaskSerializer):
    project = serializers.IntegerField()
    kind = serializers.ChoiceField(list(KINDS))
    is_open = serializers.BooleanField(default=True)


class UploadSerializer(Plain):
    file = serializers.FileField(allow_empty_file=True, help_text="CSV, TSV, JSON, JSON Lines or xlsx.")


class ClaimSerializer(Plain):
    count = serializers.IntegerField(default=1, min_value=0, help_text=f"At most {MAX_CLAIM} are handed out.")


class AnswerSerializer(Plain):
    answers = serializers.DictField(required=False, help_text="An option key for each question.")
    skip = serializers.BooleanField(default=False, help_text="Skip the item instead of answering.")
    claim = serializers.IntegerField(default=0, min_value=0, help_text="Then top your leases up to this many.")
    revision = serializers.IntegerField(required=False, allow_null=True, min_value=0, help_text="The last you saw.")
    seconds = serializers.FloatField(required=False, min_value=0, max_value=10**9, help_text="Time on the item.")
    instructions_version = serializers.IntegerField(required=False, min_value=1)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["skip"] == ("answers" in attrs):
            raise serializers.ValidationError("Send either answers or skip.")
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


class ItemSerializer(Plain):
    triple_id = serializers.CharField()
    subject = serializers.CharField()
    predicate = serializers.CharField()
    object = serializers.CharField()


class AgreementSerializer(Plain):
    questions = serializers.DictField(child=serializers.DictField(), help_text="As `bsee agreement --json`.")
    simulated = serializers.BooleanField(help_text="Whether simulated annotators are among the raters.")
