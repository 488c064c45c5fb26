from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from annotation.api.serializers import Plain
from annotation.kinds import Question
from annotation.models import Task
from annotation.statistics.tiers import PAPERS_PANEL
from projects.errors import Refusal
from quality.analysis.ballots import Ballots
from quality.analysis.selection import Selection


def _text(help_text: str) -> serializers.CharField:
    return serializers.CharField(required=False, trim_whitespace=False, help_text=help_text)


def _number(help_text: str, least: int = 0, most: int = 2**62) -> serializers.IntegerField:
    return serializers.IntegerField(required=False, min_value=least, max_value=most, help_text=help_text)


class SelectionSerializer(Plain):
    question = _text("Its key. By default the task's main question.")
    predicate = _text("As the dashboard spells it.")
    since = serializers.DateTimeField(required=False, help_text="The earliest time of an item's last judgment.")
    until = serializers.DateTimeField(required=False, help_text="The latest.")
    version = _number("Two judgments were made under this version of the instructions.")
    option = _text("Someone gave this option.")
    other_option = _text("Someone else gave this one.")
    member = _number("This member judged the item.")
    other_member = _number("This one too.")
    at_least = _number("At least this many of the tiers' panel agree.", 2, PAPERS_PANEL)
    fewer_than = _number("Fewer than this many do.", 2, PAPERS_PANEL)
    sufficiency = _text("One judgment has this sufficiency.")
    necessity = _text("The same judgment has this necessity.")
    disputed = serializers.BooleanField(default=False, help_text="Answers differ. Includes items outside the sample.")


def selection_of(task: Task, ballots: Ballots, query: Mapping[str, Any]) -> tuple[Question, Selection]:
    given = SelectionSerializer(data=query)
    if not given.is_valid():
        name, (problem, *_) = next(iter(given.errors.items()))
        raise Refusal("The filter “{name}” is not valid. {problem}", name=name, problem=problem)
    filters = dict(given.validated_data)
    key = filters.pop("question", task.spec.target)
    for question in ballots.questions:
        if question.key == key:
            return question, Selection(**filters)
    raise Refusal("This task has no question “{question}” with options.", question=key)


class FreshnessSerializer(Plain):
    as_of = serializers.DateTimeField(help_text="When the judgments were read.")
    is_current = serializers.BooleanField(help_text="False while a large task's figures wait to be computed again.")


class DashboardSerializer(FreshnessSerializer):
    is_sampled = serializers.BooleanField(help_text="Whether only adaptive overlap's random sample is measured.")
    simulated = serializers.BooleanField(help_text="Whether simulated annotators are among the raters.")
    questions = serializers.DictField(
        child=serializers.DictField(),
        help_text="As `agreement/`, with `periods`, `predicates`, `versions`, `tiers`, `options`, `pairs`, `disputed` "
        "and, for salience, `regression`.",
    )
    names = serializers.DictField(child=serializers.CharField(), help_text="Of the members in `pairs`, by id.")
    what_to_fix = serializers.ListField(child=serializers.DictField())


class SelectedItemSerializer(Plain):
    id = serializers.IntegerField()
    item = serializers.DictField(help_text="The item's id and fields.")
    dispute = serializers.FloatField(help_text="The mean distance between two of its answers; 0 if all agree.")
    votes = serializers.DictField(child=serializers.CharField(), help_text="Option keys by member id.")


class AnnotatorSerializer(Plain):
    member = serializers.IntegerField()
    name = serializers.CharField()
    standing = serializers.CharField(allow_null=True, help_text="`testing`, `passed`, `failed` or `paused`.")
    is_set_aside = serializers.BooleanField()
    is_simulated = serializers.BooleanField()
    can_sign_in = serializers.BooleanField(help_text="False for imported and removed people.")
    judgments = serializers.IntegerField(help_text="Those that count.")
    shared_items = serializers.IntegerField(help_text="Those on which they are compared with others.")
    percent_agreement = serializers.FloatField(allow_null=True)
    kappa = serializers.FloatField(allow_null=True, help_text="Against the others, over all questions.")
    seconds = serializers.FloatField(allow_null=True, help_text="The median for an item.")
    gold_checks = serializers.IntegerField()
    gold_right = serializers.IntegerField()
    gold_accuracy = serializers.FloatField(allow_null=True)
    gold_interval = serializers.ListField(child=serializers.FloatField(), allow_null=True, help_text="Wilson's, 95%.")
    test_score = serializers.IntegerField(allow_null=True, help_text="In their last qualification test.")
    test_size = serializers.IntegerField(allow_null=True)
    flags = serializers.ListField(
        child=serializers.DictField(), help_text="`flag` is `fails_gold`, `disagrees`, `one_answer` or `rushing`."
    )
    reasons = serializers.DictField(child=serializers.CharField(), help_text="Why a figure is null.")


class AnnotatorDetailSerializer(AnnotatorSerializer, FreshnessSerializer):
    questions = serializers.DictField(
        child=serializers.DictField(),
        help_text="`options`; the `shares` that they and the `others` give each; and the estimated `confusion`, "
        "with a row for each true option.",
    )


class SeatActionSerializer(Plain):
    action = serializers.ChoiceField(["pause", "resume", "set_aside", "restore"])


class SeatSerializer(Plain):
    standing = serializers.CharField()
    is_set_aside = serializers.BooleanField()
