"""A project's members and invitations."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.actions import imported_work, links, people
from annotator.addresses import site_address
from annotator.api.base import Endpoint
from annotator.models import Link, Membership
from annotator.queries.holdings import holdings_of, imported_counts
from annotator.queries.links import usable_links
from annotator.serializers.people import Invitation, MemberDetails, NewMember, NewOwner


class TeamMember(serializers.ModelSerializer):
    username = serializers.CharField(source="user.username")

    class Meta:
        model = Membership
        fields = ["id", "username", "role", "group", "active", "removed_at"]


class Holdings(serializers.Serializer):
    labelling = serializers.IntegerField(help_text="Unfinished documents of a first round.")
    adjudication = serializers.IntegerField()
    consensus = serializers.IntegerField()
    personal = serializers.IntegerField(help_text="Later rounds, training and studies, which can only be taken back.")


class MemberInFull(TeamMember):
    holds = Holdings()
    is_last_lead = serializers.BooleanField()
    imported = serializers.IntegerField(help_text="Documents that were imported under their name.")

    class Meta(TeamMember.Meta):
        fields = [*TeamMember.Meta.fields, "holds", "is_last_lead", "imported"]


class ChangedMember(TeamMember):
    moved = serializers.IntegerField(source="handed.moved")
    taken_back = serializers.IntegerField(source="handed.taken_back")

    class Meta(TeamMember.Meta):
        fields = [*TeamMember.Meta.fields, "moved", "taken_back"]


class GivenWork(serializers.Serializer):
    given = serializers.IntegerField()
    kept = serializers.IntegerField(
        help_text="Documents left as they are, since one of the two has other work on them."
    )


class OpenInvitation(serializers.ModelSerializer):
    class Meta:
        model = Link
        fields = ["id", "role", "uses_left", "expires_at"]


class Members(Endpoint):
    access = Access.LEAD
    serializer_class = TeamMember

    @extend_schema(responses=TeamMember(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Everyone on the team, with role and group. Those who were removed have `active: false`."""
        return self.listed(self.project.memberships.select_related("user").order_by("id"))

    @extend_schema(request=NewMember, responses={201: TeamMember})
    def post(self, request: Request, slug: str) -> Response:
        """Adds someone who already has an account."""
        added = people.add_member_by_name(self.project, self.user, **self.parsed(NewMember))
        return Response(TeamMember(added).data, 201)


class _MemberEndpoint(Endpoint):
    access = Access.LEAD

    def membership(self) -> Membership:
        return get_object_or_404(self.project.memberships, id=self.kwargs["member_id"])


class OneMember(_MemberEndpoint):
    @extend_schema(responses=MemberInFull)
    def get(self, request: Request, slug: str, member_id: int) -> Response:
        """One member, with the work that they have yet to do, which a removal would hand on or take back."""
        member: Any = self.membership()
        _, member.holds, member.is_last_lead = holdings_of(member)
        member.imported = imported_counts(self.project).get(member.user_id, 0)
        return Response(MemberInFull(member).data)

    @extend_schema(request=MemberDetails, responses=ChangedMember)
    def patch(self, request: Request, slug: str, member_id: int) -> Response:
        """Changes a member's role or group, or hands their work on.

        `active: false` removes the person, keeps their finished work, and takes back what is not handed on.
        """
        membership: Any = self.membership()
        membership.handed = people.change_member(membership, self.user, **self.parsed(MemberDetails, partial=True))
        return Response(ChangedMember(membership).data)


class ImportedWork(_MemberEndpoint):
    @extend_schema(request=NewOwner, responses=GivenWork)
    def post(self, request: Request, slug: str, member_id: int) -> Response:
        """Gives the work that was imported under this member's name to the person who did it."""
        outcome = imported_work.give_imported_work(self.membership(), self.user, **self.parsed(NewOwner))
        return Response(GivenWork(outcome).data)


class Invitations(Endpoint):
    access = Access.LEAD
    serializer_class = OpenInvitation

    @extend_schema(responses=OpenInvitation(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The invitation links that can still be used. Their addresses cannot be read again."""
        return self.listed(usable_links().filter(project=self.project).order_by("id"))

    @extend_schema(request=Invitation, responses={201: inline_serializer("NewLink", {"url": serializers.URLField()})})
    def post(self, request: Request, slug: str) -> Response:
        """Makes a link with which people join the project in a role. It is shown only this once."""
        link = links.invite(self.project, self.user, **self.parsed(Invitation))
        return Response({"url": site_address(request, link)}, 201)


class OneInvitation(Endpoint):
    access = Access.LEAD

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, link_id: int) -> Response:
        """Withdraws an invitation link. Those who have joined by it stay on the team."""
        links.revoke(get_object_or_404(self.project.invitations, id=link_id))
        return Response(status=204)
