"""The lead's pages on members and invitations."""

from functools import partial
from urllib.parse import urlsplit

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.cache import never_cache

from annotator.access import Access, Request, button, page
from annotator.actions import imported_work, leaving, links, people
from annotator.addresses import next_page, site_address
from annotator.models import Membership, Project, Role, Worksheet
from annotator.models.work import HELD
from annotator.queries.holdings import holdings_of, imported_counts
from annotator.queries.links import usable_links
from annotator.serializers import checked
from annotator.serializers.people import ROLES, Invitation, MemberDetails, NewMember, NewOwner, Successors
from annotator.views.forms import Form
from annotator.views.shown_once import show_once
from annotator.views.stale import without_untouched


@page(Access.LEAD)
@never_cache
def team(request: Request, project: Project) -> HttpResponse:
    invitation = Form(request, Invitation, name="invite")
    if invitation.submits(partial(links.invite, project, request.user)):
        _show_invitation(request, site_address(request, invitation.result))
        return redirect("team", project.slug)
    is_member = project.memberships.filter(user=request.user, active=True).exists()  # an admin need not be
    themselves = {} if is_member else {"username": request.user.username, "role": Role.LEAD.value}
    member = Form(request, NewMember, themselves, name="add")
    if member.submits(partial(people.add_member_by_name, project, request.user)):
        messages.success(request, f"{member.result.user} is on the team.")
        return redirect(next_page(request) or reverse("team", args=[project.slug]))
    unfinished = Worksheet.objects.of(project).filter(state__in=HELD)
    left, imported = dict(unfinished.values_list("user").annotate(Count("id"))), imported_counts(project)
    memberships = project.memberships.select_related("user").order_by("-active", "user__username")
    context = {
        "members": [
            (one, left.get(one.user_id, 0), imported.get(one.user_id, 0))
            for one in memberships
            if one.active or one.removed_at or one.user_id in imported
        ],
        "able": set(project.memberships.able().values_list("id", flat=True)),
        "roles": ROLES,
        "invitation": invitation,
        "invitations": usable_links().filter(project=project).order_by("id"),
        "member": member,
    }
    return render(request, "annotator/projects/team.html", context)


def _show_invitation(request: Request, link: str) -> None:
    show_once(request, "Send this link to the people whom you invite. It is shown only now.", link)
    if urlsplit(link).hostname in ("localhost", "127.0.0.1", "::1"):
        remedy = "start “forelabel serve --host 0.0.0.0”, and put this computer's network address in the link"
        messages.warning(request, f"It opens on this computer only. For people on other computers, {remedy}.")


@page(Access.LEAD)
def change_member(request: Request, project: Project, member_id: int) -> HttpResponse:
    """A member's page: what they hold, and the ways to hand it on. The rows of the Team page post here too."""
    membership = get_object_or_404(project.memberships.select_related("user"), id=member_id)
    change = partial(people.change_member, membership, request.user)
    if request.method == "POST" and "form" not in request.POST:
        given = checked(MemberDetails, request.POST.dict(), project=project)
        return _changed(request, membership, change(**without_untouched(request, given)))
    removing, handing = Form(request, Successors, name="remove"), Form(request, Successors, name="hand-on")
    if removing.submits(partial(change, active=False)):
        return _changed(request, membership, removing.result)
    if handing.submits(partial(leaving.hand_on, membership)):
        return _changed(request, membership, handing.result)
    giving = Form(request, NewOwner, name="give")
    if giving.submits(partial(imported_work.give_imported_work, membership, request.user)):
        _tell_given(request, membership, giving.result)
        return redirect("team", project.slug)
    open_links = usable_links().filter(project=project)
    known_links = open_links.filter(known_to=membership.user).count()
    context = {
        **holdings_of(membership)._asdict(),
        "is_gone": project.memberships.gone().filter(id=member_id).exists(),
        "known_links": known_links,
        "other_links": open_links.count() - known_links,
        "form": handing if handing.sent else removing,
        "imported": imported_counts(project).get(membership.user_id),
        "giving": giving,
    }
    return render(request, "annotator/team/member.html", context)


def _changed(request: Request, membership: Membership, handed: leaving.HandedOn) -> HttpResponse:
    said = [f"{membership.user} has left. Their finished work is kept."] if membership.removed_at else []
    if handed.moved:
        said.append(f"Handed on {_documents(handed.moved)}.")
    if handed.taken_back:
        said.append(f"Took back {_documents(handed.taken_back)}, which you can assign again.")
    if request.POST.get("form") == "hand-on" and (kept := holdings_of(membership).holds.total):
        said.append(f"{membership.user} keeps {_documents(kept)} that none of the people you ticked can take.")
    messages.success(request, " ".join(said) or "Saved.")
    is_lead = membership.active and membership.role == Role.LEAD
    stepped_down = membership.user == request.user and not (is_lead or request.user.is_superuser)
    return redirect("home") if stepped_down else redirect("team", request.project.slug)


def _tell_given(request: Request, membership: Membership, outcome: imported_work.Given) -> None:
    to = request.POST["to"]
    if outcome.given or not outcome.kept:
        messages.success(request, f"Gave {_documents(outcome.given)} to {to}.")
    if outcome.kept:
        cause = "one of the two has other work on each, which is never replaced"
        messages.warning(request, f"Left {_documents(outcome.kept)} with {membership.user}: {cause}.")


def _documents(count: int) -> str:
    return f"{count:,} document{pluralize(count)}"


@button(Access.LEAD)
def revoke_invitation(request: Request, project: Project, link_id: int) -> HttpResponse:
    links.revoke(get_object_or_404(project.invitations, id=link_id))
    messages.success(request, "That link no longer works.")
    return redirect("team", project.slug)
