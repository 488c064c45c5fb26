"""Django's messages that our pages show and its Chinese lacks or gets wrong. Only `makemessages` reads this file."""

from django.utils.translation import ngettext_lazy, npgettext_lazy

PASSWORD_TOO_SHORT = ngettext_lazy(
    "This password is too short. It must contain at least %d character.",
    "This password is too short. It must contain at least %d characters.",
)
# Django's read as dates: its "1 month" is January.
MONTHS_AGO = npgettext_lazy("naturaltime-past", "%(num)d month", "%(num)d months")
DAYS_AGO = npgettext_lazy("naturaltime-past", "%(num)d day", "%(num)d days")
