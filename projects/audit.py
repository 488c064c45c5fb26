from projects.models import AuditEntry, Membership


def log_action(actor: Membership, message: str, /, **values: str | int) -> None:
    """Add to the audit log. The message is a `str.format` template, translated when it is shown."""
    AuditEntry.objects.create(project_id=actor.project_id, actor=actor.name, message=message, values=values)


def log_event(project_id: int, message: str, /, **values: str | int) -> None:
    """For what the site does by itself."""
    AuditEntry.objects.create(project_id=project_id, actor="BSEE", message=message, values=values)
