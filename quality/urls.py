from django.urls import path

from quality import views

urlpatterns = [
    path("tasks/<int:task_id>/agreement/", views.agreement_page, name="agreement"),
]
