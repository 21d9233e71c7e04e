from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.actions import links, people
from annotator.addresses import site_address
from annotator.api.base import Endpoint
from annotator.inputs.people import Invitation, MemberDetails, NewMember
from annotator.models import Link, Membership


class TeamMember(serializers.ModelSerializer):
    username = serializers.CharField(source="user.username")

    class Meta:
        model = Membership
        fields = ["id", "username", "role", "group", "active"]


class OpenInvitation(serializers.ModelSerializer):
    class Meta:
        model = Link
        fields = ["id", "role", "uses_left", "expires_at"]


class Members(Endpoint):
    access = Access.LEAD
    serializer_class = TeamMember

    @extend_schema(responses=TeamMember(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.listed(self.project.memberships.select_related("user").order_by("id"))

    @extend_schema(request=NewMember, responses={201: TeamMember})
    def post(self, request: Request, slug: str) -> Response:
        """Adds someone who already has an account."""
        return Response(TeamMember(people.add_member_by_name(self.project, **self.parsed(NewMember))).data, 201)


class OneMember(Endpoint):
    access = Access.LEAD

    @extend_schema(request=MemberDetails, responses=TeamMember)
    def patch(self, request: Request, slug: str, member_id: int) -> Response:
        """`active: false` removes the person from the team, and keeps their work."""
        membership = get_object_or_404(self.project.memberships, id=member_id)
        return Response(TeamMember(people.change_member(membership, **self.parsed(MemberDetails, partial=True))).data)


class Invitations(Endpoint):
    access = Access.LEAD
    serializer_class = OpenInvitation

    @extend_schema(responses=OpenInvitation(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.listed(links.usable_links().filter(project=self.project).order_by("id"))

    @extend_schema(request=Invitation, responses={201: inline_serializer("NewLink", {"url": serializers.URLField()})})
    def post(self, request: Request, slug: str) -> Response:
        """The link is shown only this once."""
        return Response({"url": site_address(request, links.invite(self.project, **self.parsed(Invitation)))}, 201)


class OneInvitation(Endpoint):
    access = Access.LEAD

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, link_id: int) -> Response:
        links.revoke(get_object_or_404(self.project.invitations, id=link_id))
        return Response(status=204)
