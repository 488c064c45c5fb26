from projects.errors import gettext_noop
from projects.jobs.kinds import JobKind, register

ITEMS = register(
    JobKind(
        "import",
        gettext_noop("Import of items"),
        "annotation.importing.run_import",
        "annotation/imported.html",
        "items",
    )
)
GOLD = register(JobKind("gold", gettext_noop("Import of gold"), ITEMS.handler, ITEMS.result_template, "qualification"))
JUDGMENTS = register(
    JobKind(
        "judgments",
        gettext_noop("Import of judgments"),
        "annotation.judgment_import.run_import",
        "annotation/judgments_imported.html",
        "import-judgments",
    )
)
BULK = register(
    JobKind(
        "change-items",
        gettext_noop("Change of many items"),
        "annotation.bulk_changes.run_change",
        "annotation/changed.html",
        "items",
    )
)
SETS = register(
    JobKind(
        "sets", gettext_noop("Sets to rank"), "annotation.ranking.sets.run_sets", "annotation/imported.html", "items"
    )
)
WORKBOOK = register(
    JobKind(
        "workbook",
        gettext_noop("Spreadsheet"),
        "annotation.workbooks.write_workbook",
        "annotation/workbook_written.html",
        "results",
    )
)
