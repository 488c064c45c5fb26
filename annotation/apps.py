from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        from annotation import leases
        from projects.jobs.checks import register_check
        from projects.members import member_removed

        member_removed.connect(leases.free_leases_of)
        register_check("annotation.checks.deal_further_judgments")
        register_check("annotation.checks.refresh_all_labels")
