from functools import partial
from urllib.parse import urlsplit

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotator.access import Access, Request, button, page
from annotator.actions import links, people
from annotator.addresses import site_address
from annotator.inputs import checked
from annotator.inputs.people import ROLES, Invitation, MemberDetails, NewMember
from annotator.models import UNFINISHED, Project, Worksheet
from annotator.views.forms import Form


@page(Access.LEAD)
def team(request: Request, project: Project) -> HttpResponse:
    invitation = Form(request, Invitation, name="invite")
    invitation.submits(partial(links.invite, project))
    member = Form(request, NewMember, name="add")
    if member.submits(partial(people.add_member_by_name, project)):
        messages.success(request, f"{member.result.user} is on the team.")
        return redirect("team", project.slug)
    unfinished = Worksheet.objects.of(project).filter(state__in=UNFINISHED)
    left = dict(unfinished.values_list("user").annotate(Count("id")))
    memberships = project.memberships.select_related("user").order_by("-active", "user__username")
    new_link = site_address(request, invitation.result) if invitation.result else ""
    context = {
        "members": [(membership, left.get(membership.user_id, 0)) for membership in memberships],
        "roles": ROLES,
        "invitation": invitation,
        "new_link": new_link,
        "only_here": urlsplit(new_link).hostname in ("localhost", "127.0.0.1", "::1"),
        "invitations": links.usable_links().filter(project=project).order_by("id"),
        "member": member,
    }
    return render(request, "projects/team.html", context)


@button(Access.LEAD)
def change_member(request: Request, project: Project, member_id: int) -> HttpResponse:
    membership = get_object_or_404(project.memberships, id=member_id)
    people.change_member(membership, **checked(MemberDetails, request.POST.dict()))
    messages.success(request, "Saved." if membership.active else f"{membership.user} has left. Their work is kept.")
    stepped_down = membership.user == request.user and not request.user.is_superuser
    return redirect("home") if stepped_down else redirect("team", project.slug)


@button(Access.LEAD)
def revoke_invitation(request: Request, project: Project, link_id: int) -> HttpResponse:
    links.revoke(get_object_or_404(project.invitations, id=link_id))
    messages.success(request, "That link no longer works.")
    return redirect("team", project.slug)
