from django.db import connection

from projects.errors import Forbidden
from projects.models import Membership


def take_turn(member: Membership) -> None:
    """One person's claims and answers run one after another, and never after the person's removal."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT FROM projects_membership WHERE id = %s AND removed_at IS NULL FOR NO KEY UPDATE", [member.pk]
        )
        if not cursor.rowcount:
            raise Forbidden("You are no longer a member of this project.")
