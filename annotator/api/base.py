"""`Endpoint`, the base of every API view: it checks access, finds the project, and parses input."""

from contextlib import AbstractContextManager
from typing import Any

from rest_framework import exceptions, generics, serializers
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access, authorise
from annotator.actions.versions import Versioned
from annotator.models import Project, User
from annotator.serializers.versions import BasedOn


# The base of every API view. It has no docstring, since the schema would show that for every route without one.
class Endpoint(generics.GenericAPIView):
    access: Access
    write_access: Access | None = None  # where changing needs more than reading
    project: Project  # where the address has a `slug`
    user: User

    def check_permissions(self, request: Request) -> None:
        if not isinstance(request.user, User):
            raise exceptions.NotAuthenticated
        self.user = request.user
        if project := authorise(self.user, self.access_for(request.method), self.kwargs.get("slug")):
            self.project = project

    def access_for(self, method: str | None) -> Access:
        return self.access if method in SAFE_METHODS else self.write_access or self.access

    def get_serializer_context(self) -> dict[str, Any]:
        return {**super().get_serializer_context(), "project": getattr(self, "project", None)}

    def listed(self, rows: Any) -> Response:
        """One page of them, each through `serializer_class`."""
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(rows), many=True).data)

    def parsed(self, input_class: type[serializers.Serializer], *, partial: bool = False) -> dict[str, Any]:
        """The request's body, or its query if it only reads, as the keyword arguments of an action."""
        data = self.request.query_params if self.request.method in SAFE_METHODS else self.request.data
        given = input_class(data=data, context=self.get_serializer_context(), partial=partial)
        given.is_valid(raise_exception=True)
        return given.validated_data

    def writing(self, thing: Versioned) -> AbstractContextManager[None]:
        """Change the thing in here. If the body's `based_on` is no longer its version, the answer is 409."""
        return thing.writing(self.user, **self.parsed(BasedOn))
