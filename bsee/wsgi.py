import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bsee.settings")
os.environ["BSEE_WEB_PROCESS"] = "1"

application = get_wsgi_application()
