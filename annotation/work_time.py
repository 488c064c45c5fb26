"""Active time: the seconds spent on each answer, test answers and revisions included, with pauses cut off."""

from django.db import connection

from annotation.models import Task
from projects.models import Membership

LONGEST_ITEM_SECONDS = 120

# The desk reports each answer's seconds. For a client that does not, the time since the previous answer stands in.
ACTIVE_SECONDS = """
SELECT member_id, sum(least(coalesce(seconds, gap, 0), %(longest)s)) FROM (
    SELECT a.member_id, j.seconds,
           extract(epoch FROM j.created_at - lag(j.created_at) OVER (PARTITION BY a.member_id ORDER BY j.id)) AS gap
    FROM annotation_assignment a JOIN annotation_judgment j ON j.assignment_id = a.id
    WHERE a.task_id = %(task)s AND a.state = 'answered' AND (%(member)s::bigint IS NULL OR a.member_id = %(member)s)
) timed GROUP BY member_id
"""


def active_seconds(task: Task, member: Membership | None = None) -> dict[int, float]:
    """By member id, for everyone or for one member."""
    with connection.cursor() as cursor:
        cursor.execute(
            ACTIVE_SECONDS, {"task": task.pk, "member": member.pk if member else None, "longest": LONGEST_ITEM_SECONDS}
        )
        return dict(cursor.fetchall())
