from adversarial import navigation as adversarial
from annotation import navigation as annotation
from annotation.models import Task
from annotation.sections import Page
from candidates import navigation as candidates
from crowd import navigation as crowd
from datasets import navigation as datasets
from modeling import navigation as modeling
from quality import navigation as quality


def pages_of(task: Task) -> list[Page]:
    apps = (annotation, quality, crowd, datasets, candidates, modeling, adversarial)
    return sorted((page for app in apps for page in app.pages(task) if page.applies), key=lambda page: page.place)
