"""The pages behind a secret link: an invitation, a new password, the first admin, the demo."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from annotator.access import Access, page
from annotator.actions import backups, links
from annotator.errors import InputError
from annotator.models import Link, Project, User
from annotator.queries.links import find_link
from annotator.queries.people import called, check_not_removed
from annotator.queries.projects import installation_is_empty
from annotator.serializers.oversight import BackupFile
from annotator.serializers.people import NewAccount, NewPassword
from annotator.views.forms import Form


@page(Access.PUBLIC)
def follow_link(request: HttpRequest, secret: str) -> HttpResponse:
    link = find_link(secret)
    if link is None:
        return render(request, "annotator/accounts/dead_link.html", status=404)
    if link.kind == Link.Kind.DEMO:
        return _demo(request, link)
    if link.kind == Link.Kind.INVITATION and isinstance(request.user, User):
        return _join(request, link, request.user)
    if link.kind == Link.Kind.PASSWORD:
        form, action = Form(request, NewPassword), links.choose_password
    else:
        form, action = Form(request, NewAccount), links.sign_up  # type: ignore[assignment]
    had_name = link.project and called(request.POST.get("username", "").replace("\0", ""))
    if form.submits(lambda **given: action(link, **given)):
        login(request, form.result)
        messages.success(request, _("Welcome, %s.") % form.result.username)
        if had_name:  # and has given it up, so it only stood for imported work
            hint = _("Some work was imported under this name. If it is yours, your lead can give it to you.")
            messages.info(request, hint)
        is_first = link.kind == Link.Kind.FIRST_ADMIN and not Project.objects.exists()
        return redirect("new-project" if is_first else "home")
    context = {"link": link, "form": form, "secret": secret, "provider": settings.OIDC}
    return render(
        request, "annotator/accounts/link.html", context | {"can_restore": not link.project and installation_is_empty()}
    )


@page(Access.PUBLIC)
def restore(request: HttpRequest, secret: str) -> HttpResponse:
    """Restores a backup by the first admin's link, in the place of creating that admin."""
    link = find_link(secret)
    if link is None or link.kind != Link.Kind.FIRST_ADMIN:
        return render(request, "annotator/accounts/dead_link.html", status=404)
    form = Form(request, BackupFile)
    if form.submits(lambda file: backups.restore(file, file.name)):
        messages.success(request, "Everything is restored. Sign in with your account from before.")
        return redirect("sign-in")
    return render(request, "annotator/accounts/restore.html", {"form": form})


def _join(request: HttpRequest, link: Link, user: User) -> HttpResponse:
    assert link.project
    links.note_holder(link, user)
    try:
        if request.method == "POST":
            links.accept(link, user)
            return redirect("home")
        check_not_removed(link.project, user)
    except InputError as error:
        return render(request, "annotator/accounts/dead_link.html", {"why": error}, status=403)
    return render(request, "annotator/accounts/link.html", {"link": link})


def _demo(request: HttpRequest, link: Link) -> HttpResponse:
    """Signs in without a password, so it works only while `forelabel demo` runs, which is on this computer alone."""
    if not request.META.get("forelabel.demo"):
        return render(request, "annotator/accounts/dead_link.html", status=404)
    login(request, link.user)
    return redirect(link.leads_to or reverse("home"))
