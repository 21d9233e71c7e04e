from preannotate.project_pipeline import pipeline_for

__all__ = ["pipeline_for"]
