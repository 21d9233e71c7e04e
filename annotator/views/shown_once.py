"""A new link or token, shown on the page after a redirect, so that reloading that page cannot make another."""

from django.contrib import messages
from django.http import HttpRequest


def show_once(request: HttpRequest, caption: str, secret: str) -> None:
    """It travels as a message, which base.html draws with a button to copy it."""
    messages.success(request, f"{caption}\n{secret}", extra_tags="secret")
