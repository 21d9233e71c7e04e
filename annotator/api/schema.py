"""How routes are grouped and described in the OpenAPI schema."""

from typing import TYPE_CHECKING, cast

from drf_spectacular.openapi import AutoSchema

from annotator.access import Access

if TYPE_CHECKING:
    from annotator.api.base import Endpoint

WHO_MAY = {
    Access.PUBLIC: "It needs no token.",
    Access.SIGNED_IN: "Anyone with an account may call it.",
    Access.MEMBER: "The project's members and admins may call it.",
    Access.LEAD: "Only the project's leads and admins may call it.",
    Access.ADMIN: "Only admins may call it.",
}


class GroupedSchema(AutoSchema):
    def get_description(self) -> str:  # type: ignore[override]
        """The method's docstring, and who may call it, from the level that the view enforces."""
        level = cast("Endpoint", self.view).access_for(self.method)
        return f"{super().get_description()}\n\n{WHO_MAY[level]}"

    def get_tags(self) -> list[str]:
        """Most routes are below a project, and would otherwise be one long list."""
        _, below_project, rest = self.path.partition("/projects/{slug}/")
        return [f"project: {rest.split('/')[0]}"] if below_project and rest else super().get_tags()
