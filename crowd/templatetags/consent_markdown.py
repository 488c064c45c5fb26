from django import template
from django.utils.safestring import SafeString, mark_safe

from projects.templating import MARKDOWN

register = template.Library()


@register.filter
def consent_markdown(text: str) -> SafeString:
    """Consent forms usually start with a title, and the page has its h1 already."""
    tokens = MARKDOWN.parse(text)
    for token in tokens:
        if token.tag == "h1":
            token.tag = "h2"
    return mark_safe(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {}))
