from projects.errors import Forbidden
from projects.models import Membership
from projects.prepared import fetch

TURN = "SELECT id FROM projects_membership WHERE id = %s AND removed_at IS NULL FOR NO KEY UPDATE"


def take_turn(member: Membership) -> None:
    """One person's claims and answers run one after another, and never after the person's removal."""
    if not fetch(TURN, [member.pk]):
        raise Forbidden("You are no longer a member of this project.")
