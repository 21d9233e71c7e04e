"""Keeps a page that has long been open from undoing what others have changed since."""

from typing import Any

from django.http import HttpRequest


def without_untouched(request: HttpRequest, given: dict[str, Any]) -> dict[str, Any]:
    """Leaves out each field that is still what the page showed, which the page says in a hidden `was_NAME`.

    Or a page that had been open for a while would give back a role, or open an account, that was taken away meanwhile.
    """
    return {name: value for name, value in given.items() if request.POST.get(f"was_{name}") != str(value)}
