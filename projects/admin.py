"""The admin site manages accounts only: project data changes through operations that check and log."""

from django.contrib import admin
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest

from projects.access import user_of
from projects.members import remove_everywhere
from projects.models import User

admin.site.site_header = "BSEE Workbench"


@admin.register(User)
class UserAdmin(admin.ModelAdmin[User]):
    fields = ["username", "home_project", "is_active", "is_staff", "is_superuser", "last_login"]
    readonly_fields = ["username", "home_project", "last_login"]
    list_display = ["username", "home_project", "is_active", "last_login"]
    search_fields = ["username"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: User, form: ModelForm[User], change: bool) -> None:
        super().save_model(request, obj, form, change)
        if not obj.is_active:
            remove_everywhere(user_of(request), obj)

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        remove_everywhere(user_of(request), obj)
        super().delete_model(request, obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            self.delete_model(request, user)
