from typing import Any

from rest_framework import serializers

from projects.models import INVITED_ROLES, Job, Membership, Project


class ProjectSerializer(serializers.ModelSerializer[Project]):
    class Meta:
        model = Project
        fields = ["id", "name", "is_demo", "created_at"]
        read_only_fields = ["is_demo", "created_at"]


class MemberSerializer(serializers.ModelSerializer[Membership]):
    role = serializers.ChoiceField(INVITED_ROLES, default=Membership.Role.ANNOTATOR.value)

    class Meta:
        model = Membership
        fields = ["id", "name", "role", "is_simulated", "removed_at"]
        read_only_fields = ["is_simulated", "removed_at"]


class InvitationSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    role = serializers.CharField()
    link = serializers.URLField(help_text="Signs the person in once, within seven days.")
    token = serializers.CharField(help_text="Shown only here.")


class JobSerializer(serializers.ModelSerializer[Job]):
    error = serializers.SerializerMethodField()

    class Meta:
        model = Job
        fields = ["id", "kind", "state", "progress", "result", "error"]

    def get_error(self, job: Job) -> str | None:
        return job.error or None
