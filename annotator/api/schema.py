"""How routes are grouped in the OpenAPI schema."""

from drf_spectacular.openapi import AutoSchema


class GroupedSchema(AutoSchema):
    def get_tags(self) -> list[str]:
        """Most routes are below a project, and would otherwise be one long list."""
        _, below_project, rest = self.path.partition("/projects/{slug}/")
        return [f"project: {rest.split('/')[0]}"] if below_project and rest else super().get_tags()
