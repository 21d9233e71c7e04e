"""The admin's pages on people and data."""

from functools import partial

from django.conf import settings
from django.contrib import messages
from django.db import connection
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from annotator import downloads
from annotator.access import Access, Request, button, page
from annotator.actions import accounts, links, people
from annotator.actions.housekeeping import start_verifying
from annotator.addresses import site_address
from annotator.models import Job, User
from annotator.models.people import name_key
from annotator.queries.holdings import holdings_by_project
from annotator.serializers.accounts import NewPerson, PersonDetails
from annotator.views.forms import Form, page_of
from annotator.views.shown_once import show_once
from annotator.views.stale import without_untouched


@page(Access.ADMIN)
def front(request: Request) -> HttpResponse:
    return redirect("admin-people")


@page(Access.ADMIN)
@never_cache
def everyone(request: Request) -> HttpResponse:
    form = Form(request, NewPerson)
    if form.submits(partial(links.add_person, request.user)):
        added, link = form.result
        caption = f"Send this link to {added}, to choose a password within 7 days. It is shown only now."
        show_once(request, caption, site_address(request, link))
        return redirect("admin-people")
    found = User.objects.filter(name_key__contains=name_key(request.GET.get("q", "")))
    context = {
        "page": page_of(request, found.order_by("-is_active", "name_key").prefetch_related("memberships__project")),
        "form": form,
    }
    return render(request, "annotator/admin/people.html", context)


@page(Access.ADMIN)
@never_cache
def person(request: Request, person_id: int) -> HttpResponse:
    user = get_object_or_404(User, id=person_id)
    form = Form(request, PersonDetails, dict(PersonDetails(user).data), name="details")
    if form.submits(lambda **given: people.change_person(user, request.user, **without_untouched(request, given))):
        closed = f"The account of {user} is closed. Their finished work is kept, and any other can be assigned again."
        messages.success(request, "Saved." if user.is_active else closed)
        return redirect("admin-people" if user.is_superuser or user != request.user else "home")
    user.refresh_from_db()  # a refused change has been set on it
    context = {"person": user, "form": form, "places": holdings_by_project(user)}
    return render(request, "annotator/admin/person.html", context)


@button(Access.ADMIN)
def password_link(request: Request, person_id: int) -> HttpResponse:
    link = links.password_link(get_object_or_404(User, id=person_id), request.user)
    caption = "Send them this link. It works once, for 3 days, and is shown only now."
    show_once(request, caption, site_address(request, link))
    return redirect("admin-person", person_id)


@button(Access.ADMIN)
def revoke_tokens(request: Request, person_id: int) -> HttpResponse:
    accounts.revoke_tokens(get_object_or_404(User, id=person_id))
    messages.success(request, "Their API tokens no longer work.")
    return redirect("admin-person", person_id)


@page(Access.ADMIN)
def data(request: Request) -> HttpResponse:
    """The page on the installation's set-up, with the buttons to back it up and to verify it."""
    context = {
        "check": Job.objects.filter(kind="verify").order_by("id").last(),
        "database": connection.display_name,
        "celery": bool(settings.REDIS_URL),
        "provider": settings.OIDC,
        "mail": settings.MAIL,
    }
    return render(request, "annotator/admin/data.html", context)


@button(Access.ADMIN)
def verify(request: Request) -> HttpResponse:
    start_verifying()
    return redirect("admin-data")


@button(Access.ADMIN)
def backup(request: Request) -> HttpResponseBase:
    return downloads.backup()
