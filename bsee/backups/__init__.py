"""The whole site in one zip file: each table as PostgreSQL's COPY text, the stored files, and the secret key."""

FORMAT = 1
MANIFEST = "manifest.json"
SECRET_KEY = "secret_key"
TABLES = "tables/"
FILES = "files/"
