from django.apps import AppConfig


class ModelingConfig(AppConfig):
    name = "modeling"

    def ready(self) -> None:
        from modeling import rounds  # noqa: F401  # registers its job kind
