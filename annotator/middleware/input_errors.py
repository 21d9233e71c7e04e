"""Shows a page's `InputError` to the person, instead of a server error."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin

from annotator.addresses import previous_page
from annotator.errors import InputError


class InputErrorMiddleware(MiddlewareMixin):
    """An action's refusal that no form has caught goes back to the page with the button, as a message."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, InputError):
            return None
        if request.method == "POST" and (previous := previous_page(request)):
            messages.error(request, str(exception))
            return redirect(previous)
        return render(request, "400.html", {"exception": str(exception)}, status=400)
