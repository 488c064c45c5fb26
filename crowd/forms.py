from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from crowd import consent
from crowd.links import PLACEHOLDER
from crowd.models import ID_LENGTH, Study
from crowd.studies import SETTINGS


class StudyForm(forms.ModelForm[Study]):
    class Meta:
        model = Study
        fields = SETTINGS
        widgets = {"consent_text": forms.Textarea(attrs={"rows": 14})}
        help_texts = {
            "consent_text": _(
                "Markdown. Add who you are and how to reach you. Each participant's record keeps the text they saw."
            ),
            "completion_url": _("The whole address, as your crowd platform gives it."),
        }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial["consent_text"] = consent.as_shown(self.instance.consent_text)
        for field in self.fields.values():
            field.show_hidden_initial = False

    def clean_consent_text(self) -> str:
        return consent.as_stored(self.cleaned_data["consent_text"])


class IdForm(forms.Form):
    participant = forms.CharField(
        label=_("Your participant id"),
        help_text=_("The one that you have on the site where you found this study. You are paid by it."),
        max_length=ID_LENGTH,
        widget=forms.TextInput(attrs={"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}),
    )

    def clean_participant(self) -> str:
        outside_id = self.cleaned_data["participant"]
        if PLACEHOLDER.search(outside_id) or not outside_id.isprintable():
            raise forms.ValidationError(_("That is not a participant id."))
        return outside_id
