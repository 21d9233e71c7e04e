from datetime import timedelta

from django.apps import AppConfig
from django.db.backends.signals import connection_created


class AnnotatorConfig(AppConfig):
    name = "annotator"

    def ready(self) -> None:
        from annotator import signals
        from annotator.actions import incomplete_gold
        from annotator.db.postgresql import prefer_quick_compression
        from annotator.jobs import job_kind

        connection_created.connect(prefer_quick_compression)
        signals.gold_changed.connect(incomplete_gold.after_import, sender=self.get_model("Batch"))  # as imports send it
        signals.scheme_changed.connect(incomplete_gold.after_scheme_change)
        job_kind("preview", "annotator.actions.uploads.run_preview", "Preview of an upload")
        job_kind("import", "annotator.actions.uploads.run_import", "Import")
        job_kind("deliver", "annotator.actions.importing.delivering.run_job", "The rest of an import", keep=False)
        job_kind("undo-import", "annotator.actions.importing.undoing.run_job", "Undoing an import", keep=False)
        job_kind("export", "annotator.actions.exporting.run_export", "Export", expires=timedelta(days=7))
        job_kind("housekeeping", "annotator.actions.housekeeping.run_housekeeping", "Housekeeping", keep=False)
        job_kind(
            "password-mail", "annotator.actions.accounts.mail_password_link", "Password mail", keep=False, outside=True
        )
