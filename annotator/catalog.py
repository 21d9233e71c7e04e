"""The translations that the workspace's JavaScript gets, which also name the presets' attributes."""

from functools import cache
from typing import Any

from django.conf import settings
from django.utils.translation import get_language
from django.utils.translation.trans_real import DjangoTranslation
from django.views.i18n import JavaScriptCatalog


@cache
def catalog_of(language: str) -> dict[str, Any]:
    view = JavaScriptCatalog()
    folders = view.get_paths(settings.OWN_APPS)
    view.translation = DjangoTranslation(language, domain="djangojs", localedirs=folders)
    return view.get_catalog()


def attribute_text(name: str) -> str:
    """An attribute's name as the reader's workspace shows it."""
    return catalog_of(get_language()).get(f"attribute\x04{name}", name)
