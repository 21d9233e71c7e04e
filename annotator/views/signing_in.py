"""Signing in, by password or by single sign-on (OpenID Connect)."""

import logging
import re
from functools import cache, partial
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from annotator.access import Access, page
from annotator.actions import accounts, attempts
from annotator.addresses import client_address, site_address
from annotator.errors import InputError
from annotator.models import Identity, Link, User
from annotator.queries.links import find_link, still_meant, usable_links
from annotator.serializers.accounts import Credentials, MailAddress
from annotator.views.forms import Form
from annotator.views.waiting import Service

logger = logging.getLogger(__name__)

_PROVIDER = Service()


@page(Access.PUBLIC)
@never_cache
def sign_in(request: HttpRequest) -> HttpResponse:
    form, status = Form(request, Credentials), 200

    def attempt(**given: str) -> User:
        nonlocal status
        try:
            return accounts.sign_in(client_address(request), **given)
        except attempts.TooManyAttempts:
            status = 429
            raise

    if form.submits(attempt):
        login(request, form.result)
        return redirect(_next(request))
    context = {"form": form, "next": _next(request), "provider": settings.OIDC, "nobody_yet": not User.objects.exists()}
    return render(request, "annotator/accounts/sign_in.html", context, status=status)


@page(Access.PUBLIC)
def forgotten_password(request: HttpRequest) -> HttpResponse:
    form = Form(request, MailAddress) if settings.MAIL else None
    sent = form and form.submits(partial(accounts.ask_for_password_mail, client_address(request)))
    return render(request, "annotator/accounts/forgotten.html", {"form": form, "sent": sent})


def connection_proof(request: HttpRequest) -> str:
    """Shows that the person chose on their account page to connect a sign-in, and no other site sent them."""
    return salted_hmac("connect", request.session.session_key or "", algorithm="sha256").hexdigest()


@page(Access.PUBLIC, methods=("GET",))
def sign_on(request: HttpRequest) -> HttpResponse:
    """Starts single sign-on, by sending the browser to the provider."""
    provider = _provider()
    connects = request.user.is_authenticated and constant_time_compare(
        request.GET.get("connect", ""), connection_proof(request)
    )
    link = find_link(request.GET.get("link", ""))
    request.session["sign-on"] = {"next": _next(request), "link": link and link.id, "connects": connects}
    try:
        with _PROVIDER.calling():
            return _client(provider).authorize_redirect(request, site_address(request, reverse("signed-on")))
    except Exception as error:
        return _provider_failed(request, error)


@page(Access.PUBLIC, methods=("GET",))
def signed_on(request: HttpRequest) -> HttpResponse:
    """Where the provider sends the browser back to."""
    provider, intent = _provider(), request.session.pop("sign-on", {})
    try:
        required = {"iss": {"values": [provider.issuer]}, "aud": {"values": [provider.client_id]}}
        with _PROVIDER.calling():
            token = _client(provider).authorize_access_token(request, claims_options=required)
            claims = _with_names(provider, token)
    except Exception as error:
        return _provider_failed(request, error)
    connects = intent.get("connects") and isinstance(request.user, User)
    try:
        if connects:
            accounts.connect(request.user, claims)  # type: ignore[arg-type]
        else:
            usable = usable_links().filter(id=intent.get("link")).exclude(kind=Link.Kind.DEMO)
            login(request, accounts.sign_on(claims, still_meant(usable.first()), open_to_all=provider.open))
    except InputError as error:
        messages.error(request, str(error))
        return redirect("account" if connects else "sign-in")
    return redirect("account" if connects else intent.get("next", "home"))


def _next(request: HttpRequest) -> str:
    wanted = request.POST.get("next") or request.GET.get("next", "")
    safe = wanted.startswith("/") and wanted.isprintable() and url_has_allowed_host_and_scheme(wanted, None)
    return wanted if safe else reverse("home")


def _provider() -> Any:
    if settings.OIDC is None:
        raise Http404
    return settings.OIDC


@cache
def _client(provider: Any) -> Any:
    from authlib.integrations.django_client import OAuth

    return OAuth().register(
        "provider",
        client_id=provider.client_id,
        client_secret=provider.client_secret,
        server_metadata_url=f"{provider.issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid profile", "code_challenge_method": "S256", "default_timeout": 10},
    )


def _with_names(provider: Any, token: dict[str, Any]) -> dict[str, Any]:
    """The ID token's claims. Many providers, such as Authelia and GitLab, keep a newcomer's names at UserInfo."""
    claims, client = dict(token["userinfo"]), _client(provider)
    if claims.get("name") or Identity.objects.filter(issuer=claims["iss"], subject=claims["sub"]).exists():
        return claims
    try:
        more = client.userinfo(token=token) if "userinfo_endpoint" in client.server_metadata else {}
    except Exception as error:  # the ID token has already said who it is
        logger.warning("The provider's UserInfo gave no name: %s", _cause(error))
        return claims
    if more.get("sub") != claims["sub"]:
        return claims
    return {**more, **{name: value for name, value in claims.items() if value}}


def _cause(error: Exception) -> str:
    """Only codes and our own words, since anyone can put a description into the address that the browser comes to."""
    if re.fullmatch(r"[\w.-]{1,60}", code := str(getattr(error, "error", None) or "")):
        return f"{code} ({claim})" if (claim := getattr(error.__cause__ or error, "claim", None)) else code
    if "CertVerificationError" in str(error):
        return "it has no certificate that this machine trusts for its name"
    if (response := getattr(error, "response", None)) is not None:
        return f"status {response.status_code} from {response.url.partition('?')[0]}"
    return type(error).__name__


def _provider_failed(request: HttpRequest, error: Exception) -> HttpResponse:
    """Whatever the cause: it is away, the person said no, or its answer was not genuine."""
    logger.warning("Single sign-on failed: %s", _cause(error), exc_info=error)
    messages.error(request, _("Signing in with %s did not work. Try again, or tell your admin.") % _provider().name)
    return redirect("account" if request.user.is_authenticated else "sign-in")
