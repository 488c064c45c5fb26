from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "bsee"

    def ready(self) -> None:
        from bsee.celery import app
        from bsee.demo import building  # noqa: F401  # registers its job kind

        # Jobs are sent through the current app, from any thread.
        app.set_default()
