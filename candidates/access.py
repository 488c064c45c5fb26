from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from annotation.access import led_task
from annotation.models import Task
from candidates.models import KnowledgeFile
from projects.models import Membership


def led_knowledge_file(request: HttpRequest, task_id: int, file_id: int) -> tuple[Membership, Task, KnowledgeFile]:
    lead, task = led_task(request, task_id)
    return lead, task, get_object_or_404(task.project.knowledge_files, pk=file_id)
