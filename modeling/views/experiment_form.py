from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.models import Task
from modeling.experiments import MAX_SEEDS
from modeling.learners import learner_of
from projects.forms import described


class ExperimentForm(forms.Form):
    def __init__(self, task: Task, *args: Any) -> None:
        super().__init__(*args)
        learner = learner_of(task)
        if learner.has_releases:
            releases = task.releases.citable().order_by("-pk")
            choices = [(each.pk, f"{each.version} · {each.get_method_display()}") for each in releases]
            self.fields["release"] = forms.TypedChoiceField(label=_("Release"), choices=choices, coerce=int)
        if learner.studies:
            studies = [(key, described(study.title, study.summary)) for key, study in learner.studies.items()]
            self.fields["study"] = forms.ChoiceField(
                label=_("What to compare"),
                choices=[("", _("Models that I choose")), *studies],
                initial="",
                widget=forms.RadioSelect,
                required=False,
            )
        self.fields["models"] = forms.MultipleChoiceField(
            label=_("Models"),
            choices=[(name, described(*texts)) for name, texts in learner.models.items()],
            initial=[learner.round_model],
            widget=forms.CheckboxSelectMultiple,
            required=False,
        )
        self.fields["seeds"] = forms.IntegerField(
            label=_("Seeds"),
            help_text=_("Each model is trained this many times. A t-test needs at least two."),
            initial=1,
            min_value=1,
            max_value=MAX_SEEDS,
        )
        self.basic_names = list(self.fields)
        if "encoder" in learner.options:
            self.fields["encoders"] = forms.CharField(
                label=_("Encoders"),
                help_text=_("Names on the Hugging Face hub, one on each line. By default it suits the language."),
                widget=forms.Textarea(attrs={"rows": 2}),
                max_length=2000,
                required=False,
            )
        self.fields |= {name: field for name, field in learner.options.items() if name != "encoder"}

    def basic_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.basic_names]

    def further_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name not in self.basic_names]

    def arguments(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        study, models = given.pop("study", ""), given.pop("models")
        return {
            "release": given.pop("release", None),
            "study": study,
            "models": [] if study else models,
            "seeds": range(given.pop("seeds")),
            "encoders": given.pop("encoders", "").split(),
            "settings": given,
        }
