from typing import Any

from rest_framework import exceptions, generics, serializers
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from annotator.access import Access, authorise
from annotator.models import Project, User


class Endpoint(generics.GenericAPIView):
    """The base of every API view. Where the address has a `slug`, `self.project` is that project."""

    access: Access
    write_access: Access | None = None  # where changing needs more than reading
    project: Project
    user: User

    def check_permissions(self, request: Request) -> None:
        if not isinstance(request.user, User):
            raise exceptions.NotAuthenticated
        self.user = request.user
        level = self.access if request.method in SAFE_METHODS else self.write_access or self.access
        if project := authorise(self.user, level, self.kwargs.get("slug")):
            self.project = project

    def get_serializer_context(self) -> dict[str, Any]:
        return {**super().get_serializer_context(), "project": getattr(self, "project", None)}

    def parsed(self, input_class: type[serializers.Serializer], *, partial: bool = False) -> dict[str, Any]:
        """The request's body, or its query if it only reads, as the keyword arguments of an action."""
        data = self.request.query_params if self.request.method in SAFE_METHODS else self.request.data
        given = input_class(data=data, context=self.get_serializer_context(), partial=partial)
        given.is_valid(raise_exception=True)
        return given.validated_data
