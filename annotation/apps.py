from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        from annotation import leases
        from projects.members import member_removed

        member_removed.connect(leases.free_leases_of)
