"""The annotator's side of the API."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation import assignment, judging, qualification
from annotation.access import joined_task, own_assignment
from annotation.api.serializers import (
    AnswerSerializer,
    CardSerializer,
    ClaimedSerializer,
    ClaimSerializer,
    ReportSerializer,
)
from annotation.cards import cards_of, fields_of, leases_of
from annotation.flags import raise_flag
from annotation.models import Task
from projects.api.views import valid_data


def _reply(task: Task, found: assignment.Claim, **more: int) -> Response:
    cards = cards_of(task, found.assignments)
    return Response(
        {
            "assignments": cards,
            "qualification": found.standing,
            "instructions_version": task.instructions_version,
            **more,
        }
    )


class Claim(APIView):
    @extend_schema(request=ClaimSerializer, responses=ClaimedSerializer)
    def post(self, request: Request, task_id: int) -> Response:
        """Top your open leases up to `count`, and get them all. Empty when nothing is left for you."""
        member, task = joined_task(request, task_id)
        return _reply(task, assignment.claim(member, task, valid_data(ClaimSerializer, request)["count"]))


class AssignmentDetail(APIView):
    @extend_schema(responses=CardSerializer)
    def get(self, request: Request, assignment_id: int) -> Response:
        """One of your own assignments, with your answers."""
        _, task = own_assignment(request, assignment_id)
        return Response(cards_of(task, leases_of(task.assignments.filter(pk=assignment_id)))[0])

    @extend_schema(request=AnswerSerializer, responses=ClaimedSerializer)
    def put(self, request: Request, assignment_id: int) -> Response:
        """Save, skip or flag, then claim. Repeating it is harmless; 409 if `revision` is stale and answers differ."""
        member, task = own_assignment(request, assignment_id)
        data = valid_data(AnswerSerializer, request)
        count, flag = data.pop("claim"), data.pop("flag", None)
        stored: dict[str, int] = {}

        def record() -> None:
            if data.pop("skip"):
                judging.skip(assignment_id)
            elif "answers" in data:
                stored["revision"] = judging.save_answers(member, task, assignment_id, **data)
            if flag:
                raise_flag(assignment_id, flag)

        return _reply(task, assignment.claim(member, task, count, first=record), **stored)


class Qualification(APIView):
    @extend_schema(responses=ReportSerializer)
    def get(self, request: Request, task_id: int) -> Response:
        """Your standing, and the grading report of your last finished test."""
        member, task = joined_task(request, task_id)
        report = qualification.report_for(member, task)
        graded = [
            {
                "item": fields_of(task, each.item),
                "correct": each.correct,
                "explanation": each.item.explanation,
                "answers": each.answers,
                "expected": each.item.gold,
            }
            for each in report.graded
        ]
        return Response({"state": report.standing, "can_retake": report.can_retake, "report": graded})

    @extend_schema(request=None, responses=ReportSerializer)
    def post(self, request: Request, task_id: int) -> Response:
        """Begin a new attempt, on items that you have not seen. 409 when none is left."""
        qualification.retake(*joined_task(request, task_id))
        return self.get(request, task_id)
