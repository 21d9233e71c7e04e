"""A person's own page: password, mail address and API tokens."""

from functools import partial

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from annotator.access import Access, Request, button, page
from annotator.actions import accounts
from annotator.addresses import client_address
from annotator.serializers.accounts import MailChange, NewToken, PasswordChange
from annotator.views.forms import Form
from annotator.views.shown_once import show_once
from annotator.views.signing_in import connection_proof


@page(Access.SIGNED_IN)
@never_cache
def account(request: Request) -> HttpResponse:
    user, address = request.user, client_address(request)
    password = Form(request, PasswordChange, name="password")
    if password.submits(partial(accounts.change_password, user, address)):
        update_session_auth_hash(request, user)
        messages.success(request, _("Your password is changed, and you are signed out everywhere else."))
        return redirect("account")
    mail = Form(request, MailChange, {"email": user.email}, name="mail")
    if mail.submits(partial(accounts.change_email, user, address)):
        messages.success(request, _("Your mail address is saved."))
        return redirect("account")
    token = Form(request, NewToken, name="token")
    if token.submits(partial(accounts.new_token, user)):
        show_once(request, _("Copy the token now. It is not shown again."), token.result[1])
        return redirect("account")
    context = {
        "password": password,
        "mail": mail if settings.MAIL else None,
        "token": token,
        "tokens": user.tokens.order_by("-id"),
        "provider": settings.OIDC,
        "is_connected": settings.OIDC and user.identities.filter(issuer=settings.OIDC.issuer).exists(),
        "proof": connection_proof(request),
    }
    return render(request, "annotator/accounts/account.html", context)


@button(Access.SIGNED_IN)
def revoke_token(request: Request, token_id: int) -> HttpResponse:
    accounts.revoke_tokens(request.user, only=get_object_or_404(request.user.tokens, id=token_id))
    messages.success(request, _("The token no longer works."))
    return redirect("account")
