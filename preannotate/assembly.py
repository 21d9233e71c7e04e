from preannotate.command_pipeline import assemble

__all__ = ["assemble"]
