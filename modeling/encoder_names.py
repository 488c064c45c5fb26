"""A lead names encoders on the hub only. The worker's folders are for whoever sets `BSEE_ENCODER`."""

import re
from pathlib import Path

from django.conf import settings

from projects.errors import Refusal

HUB_NAME = re.compile(r"\w[\w.-]{0,95}(/\w[\w.-]{0,95})?", re.ASCII)


def require_hub_name(name: str) -> None:
    """The worker checks again, since `org/model` is also a path below the folder that it runs in."""
    if name != settings.ENCODER and (not HUB_NAME.fullmatch(name) or Path(name).exists()):
        raise Refusal(
            "“{name}” is not the name of a model on the Hugging Face hub, such as google-bert/bert-base-chinese. "
            "To use an encoder in a folder, whoever runs the server sets BSEE_ENCODER.",
            name=name,
        )
