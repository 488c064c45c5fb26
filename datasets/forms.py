import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.kinds import PLAUSIBILITY
from annotation.models import Task
from datasets.models import SplitMethod
from datasets.plans import plan_of
from datasets.releases import latest_release
from datasets.releasing.options import (
    LABELLED_KINDS,
    MOST_AUTHORS,
    MOST_JUDGMENTS,
    MOST_SEED,
    TEXT_LENGTH,
    usual_selection,
)
from datasets.splitting.split import DEFAULT_RATIOS, SPLITS


class RatiosField(forms.Field):
    def __init__(self) -> None:
        super().__init__(label=_("Ratios of train, dev and test"), initial=DEFAULT_RATIOS, required=False)

    def prepare_value(self, value: Any) -> str:
        return value if isinstance(value, str) else " / ".join(f"{ratio:g}" for ratio in value or ())

    def to_python(self, value: Any) -> list[float]:
        try:
            return [float(part) for part in re.findall(r"[^\s/,:;%，：]+", value or "")] or list(DEFAULT_RATIOS)
        except ValueError:
            raise forms.ValidationError(_("Give three numbers, such as 70 / 15 / 15.")) from None


class SplitForm(forms.Form):
    ratios = RatiosField()
    seed = forms.IntegerField(label=_("Seed"), initial=0, min_value=0, max_value=MOST_SEED, required=False)
    afresh = forms.BooleanField(
        label=_("Split afresh"),
        required=False,
        help_text=_(
            "Forgets where every concept went. Scores on earlier test sets no longer compare, and the next release "
            "is a major version."
        ),
    )

    def clean_seed(self) -> int:
        return self.cleaned_data["seed"] or 0


class ReleaseForm(SplitForm):
    split = forms.ChoiceField(
        label=_("Split"),
        choices=SplitMethod.choices,
        help_text=_("By concept, no concept is in two splits, and each keeps its split in later releases."),
    )
    min_agreement = forms.IntegerField(
        label=_("Votes that must agree"),
        help_text=_("Imported labels and a lead's decisions need none."),
        min_value=1,
        max_value=MOST_JUDGMENTS,
        required=False,
    )
    balance = forms.BooleanField(
        label=_("As many of one label as of the other"),
        help_text=_("In each split. The surplus is drawn at random, and listed."),
        required=False,
    )
    licence = forms.CharField(
        label=_("Licence"),
        help_text=_("Such as CC-BY-4.0."),
        max_length=TEXT_LENGTH,
        required=False,
        widget=forms.TextInput(attrs={"list": "licences"}),
    )
    authors = forms.CharField(
        label=_("Authors"),
        help_text=_("One on each line, for the citation."),
        max_length=MOST_AUTHORS * TEXT_LENGTH,
        required=False,
        widget=forms.Textarea(attrs={"rows": 2}),
    )
    homepage = forms.URLField(
        label=_("Where it will be published"), max_length=TEXT_LENGTH, required=False, assume_scheme="https"
    )
    formats = forms.MultipleChoiceField(
        label=_("Besides JSON Lines"),
        choices=[("csv", "CSV"), ("parquet", "Parquet")],
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    without_judgments = forms.BooleanField(
        label=_("Leave out the raw judgments"), help_text=_("They name annotators by number only."), required=False
    )
    field_order = [
        "split",
        "min_agreement",
        "balance",
        "licence",
        "authors",
        "homepage",
        "formats",
        "without_judgments",
    ]

    def __init__(self, data: Any, task: Task) -> None:
        super().__init__(data, initial=_last_choices(task))
        self.main = {"split", "licence", "authors"}
        if task.kind == PLAUSIBILITY.key:
            self.main |= {"min_agreement", "balance"}
        if task.kind not in LABELLED_KINDS:
            del self.fields["min_agreement"], self.fields["balance"]
        if plan_of(task):
            self.fields["split"].help_text = _("By concept, the release follows the planned split.")

    def clean_authors(self) -> list[str]:
        return [line.strip() for line in self.cleaned_data["authors"].splitlines() if line.strip()]

    def options(self) -> dict[str, Any]:
        chosen = dict(self.cleaned_data)
        return {"judgments": not chosen.pop("without_judgments"), **chosen}


def _last_choices(task: Task) -> dict[str, Any]:
    if latest := latest_release(task):
        last: dict[str, Any] = latest.options
        return last | {
            "authors": "\n".join(last["authors"]),
            "without_judgments": not last["judgments"],
            "afresh": False,
        }
    return usual_selection(task)


class PlanForm(SplitForm):
    train = forms.IntegerField(label=_("Judgments for a train item"), min_value=1, max_value=MOST_JUDGMENTS)
    dev = forms.IntegerField(label=_("Judgments for a dev item"), min_value=1, max_value=MOST_JUDGMENTS)
    test = forms.IntegerField(label=_("Judgments for a test item"), min_value=1, max_value=MOST_JUDGMENTS)
    field_order = [*SPLITS]

    def settings(self) -> dict[str, Any]:
        chosen = dict(self.cleaned_data)
        return {"judgments": [chosen.pop(name) for name in SPLITS], **chosen}
