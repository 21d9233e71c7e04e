"""Ways into a project, and ways to see whether they are open."""

import html
import re

import requests
from django.contrib.auth import get_user
from django.test import Client

from tests.support import PASSWORD

API = "/api/v1/projects/trial/"


def join(path, name, password=PASSWORD):
    return Client().post(path, {"username": name, "password": password})


def way_back(client, page):
    """Follows the page's sign-on button to the provider, and returns where that sends the browser."""
    button = html.unescape(re.search(r'href="(/sign-on/[^"]*)"', client.get(page).text)[1])
    return requests.get(client.get(button).url, allow_redirects=False, timeout=10).headers["Location"]


def sign_on(page="/sign-in/", client=None):
    client = client or Client()
    landing = client.get(way_back(client, page), follow=True)
    return get_user(client), landing


def reaches(client):
    return client.get(API + "assignments/").status_code == 200


def works(link):
    return Client().get(link).status_code == 200
