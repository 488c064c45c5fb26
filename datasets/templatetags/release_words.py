from django import template
from django.utils.translation import gettext

from datasets.releasing.rows import REASONS

register = template.Library()


@register.filter
def reason(key: str) -> str:
    return gettext(REASONS[key])
