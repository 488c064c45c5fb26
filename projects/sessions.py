"""Django's database sessions and sign-in backend, each reading its one row with a prepared statement."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db

from projects.models import User
from projects.prepared import columns, fetch, instance

SESSION = "SELECT session_data FROM django_session WHERE session_key = %s AND expire_date > now()"
USER = f"SELECT {columns(User, 'u')} FROM projects_user u WHERE id = %s AND is_active"


class SessionStore(db.SessionStore):
    def load(self) -> Any:
        rows = fetch(SESSION, [self.session_key]) if self.session_key and self.session_key.isalnum() else []
        return self.decode(rows[0][0]) if rows else super().load()


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return next((instance(User, row) for row in fetch(USER, [user_id])), None)
