from django.urls import URLPattern, URLResolver

project_pages: list[URLPattern | URLResolver] = []
project_api: list[URLPattern | URLResolver] = []
