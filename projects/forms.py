from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.forms.renderers import TemplatesSetting
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from projects.errors import Forbidden, Refusal
from projects.models import INVITED_ROLES, NAME_LENGTH

MAX_INVITATIONS = 500


class FormRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


@contextmanager
def refusals_on(form: forms.BaseForm | None) -> Iterator[None]:
    """Show an operation's refusal on the form, which keeps what the person typed."""
    try:
        yield
    except Refusal as refusal:
        if form is None or isinstance(refusal, Forbidden):
            raise
        form.add_error(None, refusal.render(gettext))


def described(name: str, summary: str) -> str:
    """The label of a radio button that needs a line of explanation."""
    return format_html('<span>{}<span class="help">{}</span></span>', gettext(name), gettext(summary))


def new_password_field(**options: Any) -> forms.CharField:
    return forms.CharField(
        strip=False,
        max_length=200,
        validators=[validate_password],
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        **options,
    )


class FirstLeadForm(forms.Form):
    name = forms.CharField(
        label=_("Your name"),
        help_text=_("You sign in with it."),
        max_length=NAME_LENGTH,
        widget=forms.TextInput(attrs={"autofocus": True, "autocomplete": "username"}),
    )
    password = new_password_field(label=_("Password"), help_text=_("At least 8 characters."))


class JoinForm(forms.Form):
    password = new_password_field(
        label=_("Choose a password (optional)"),
        help_text=_("With one you can also sign in on other devices. Without one, this browser remembers you."),
        required=False,
    )


class InvitationForm(forms.Form):
    names = forms.CharField(
        label=_("Names"), help_text=_("One on each line."), widget=forms.Textarea(attrs={"rows": 3})
    )
    role = forms.ChoiceField(label=_("Role"), choices=INVITED_ROLES)

    def clean_names(self) -> list[str]:
        names = [name for name in self.cleaned_data["names"].splitlines() if name.strip()]
        if len(names) > MAX_INVITATIONS:
            raise forms.ValidationError(_("Invite at most %(limit)s at a time."), params={"limit": MAX_INVITATIONS})
        return names


class ExistingLeadForm(forms.Form):
    username = forms.CharField(label=_("Their sign-in name"), max_length=150)
