from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class SiteConfig(AppConfig):
    name = "bsee"

    def ready(self) -> None:
        from bsee.celery import app

        # Jobs are sent through the current app, from any thread.
        app.set_default()
        autodiscover_modules("job_kinds")
