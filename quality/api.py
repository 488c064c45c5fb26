from dataclasses import asdict
from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import led_task
from annotation.cards import fields_of
from annotation.models import Task
from projects.api.views import valid_data
from quality import serializers
from quality.advice import what_to_fix
from quality.analysis.selection import select_items
from quality.boards import boards_of
from quality.findings import Findings, is_current, ready_findings
from quality.naming import member_names, paired_members
from quality.roster import roster
from quality.tables import COLUMNS
from quality.views import downloads
from quality.views.annotators import SEAT_ACTIONS


def _freshness(task: Task, findings: Findings) -> dict[str, Any]:
    return {"as_of": findings.as_of, "is_current": is_current(task, findings)}


class Dashboard(APIView):
    @extend_schema(responses=serializers.DashboardSerializer)
    def get(self, request: Request, task_id: int) -> Response:
        """The dashboard's figures. 409 while a large task's first ones are being computed."""
        _, task = led_task(request, task_id)
        findings = ready_findings(task)
        figures = findings.figures
        advice = what_to_fix(task, boards_of(task, figures), roster(task, findings))
        paired = [member for each in figures["questions"].values() for member in paired_members(each)]
        return Response(
            _freshness(task, findings)
            | {
                "is_sampled": figures["is_sampled"],
                "simulated": figures["tally"]["simulated_judgments"] > 0,
                "questions": figures["questions"],
                "names": member_names(task, paired),
                "what_to_fix": [asdict(each) for each in advice],
            }
        )


class DashboardItems(GenericAPIView[Any]):
    @extend_schema(
        parameters=[serializers.SelectionSerializer], responses=serializers.SelectedItemSerializer(many=True)
    )
    def get(self, request: Request, task_id: int) -> Response:
        """The items behind a figure, the most disputed first."""
        _, task = led_task(request, task_id)
        ballots = ready_findings(task).ballots
        question, selection = serializers.selection_of(task, ballots, request.query_params)
        disputes = select_items(ballots, question, selection)
        page = list(self.paginate_queryset(disputes.index.tolist()) or [])
        votes, items = ballots.votes_on(question, page), task.items.in_bulk(page)
        return self.get_paginated_response(
            [
                {"id": pk, "item": fields_of(task, items[pk]), "dispute": disputes[pk], "votes": votes[pk]}
                for pk in page
                if pk in items
            ]
        )


class DashboardTable(APIView):
    @extend_schema(parameters=[OpenApiParameter("table", enum=list(COLUMNS))], responses={(200, "text/csv"): str})
    def get(self, request: Request, task_id: int) -> HttpResponseBase:
        """One of the dashboard's tables, in full. By default `agreement`."""
        return downloads.dashboard_csv(request, task_id)


class DashboardReport(APIView):
    @extend_schema(responses={(200, "text/html"): str})
    def get(self, request: Request, task_id: int) -> HttpResponseBase:
        """The whole dashboard as one HTML file."""
        return downloads.report(request, task_id)


class Annotators(GenericAPIView[Any]):
    @extend_schema(operation_id="tasks_annotators_list", responses=serializers.AnnotatorSerializer(many=True))
    def get(self, request: Request, task_id: int) -> Response:
        """Each annotator's quality figures and flags, with the dashboard's `as_of` and `is_current`."""
        _, task = led_task(request, task_id)
        findings = ready_findings(task)
        response = self.get_paginated_response(self.paginate_queryset(roster(task, findings)))
        response.data |= _freshness(task, findings)
        return response


class AnnotatorTable(APIView):
    @extend_schema(responses={(200, "text/csv"): str})
    def get(self, request: Request, task_id: int) -> HttpResponseBase:
        """The annotators' figures as a table."""
        return downloads.annotators_csv(request, task_id)


class Annotator(APIView):
    @extend_schema(responses=serializers.AnnotatorDetailSerializer)
    def get(self, request: Request, task_id: int, member_id: int) -> Response:
        """One annotator's figures, with their estimated confusion."""
        _, task = led_task(request, task_id)
        member, findings = get_object_or_404(task.project.members, pk=member_id), ready_findings(task)
        (person,) = roster(task, findings, member)
        return Response(person | _freshness(task, findings) | {"questions": findings.habits.get(str(member.pk), {})})

    @extend_schema(request=serializers.SeatActionSerializer, responses=serializers.SeatSerializer)
    def post(self, request: Request, task_id: int, member_id: int) -> Response:
        """Pause or resume an annotator, or set their judgments aside or restore them."""
        lead, task = led_task(request, task_id)
        seat = get_object_or_404(task.seats, member=member_id)
        SEAT_ACTIONS[valid_data(serializers.SeatActionSerializer, request)["action"]](lead, seat)
        seat.refresh_from_db()
        return Response(serializers.SeatSerializer(seat).data)
