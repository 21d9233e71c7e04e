from typing import Any

import requests


class Client:
    """One person's cookies and kept-alive connection. An error status raises."""

    def __init__(self, address: str) -> None:
        self.address, self.http = address, requests.Session()
        self.http.trust_env = False

    def send(self, method: str, path: str, content_type: str | None = None, **options: Any) -> requests.Response:
        headers = {"X-CSRFToken": self.http.cookies.get("csrftoken") or "", "Content-Type": content_type}
        response = self.http.request(method, self.address + path, headers=headers, timeout=600, **options)
        response.raise_for_status()
        return response

    def get(self, path: str, **query: Any) -> Any:
        return self.send("GET", path, params=query).json()

    def post(self, path: str, body: Any) -> Any:
        return self.send("POST", path, json=body).json()

    def fill_in(self, path: str, **fields: str) -> bool:
        """Opens a page and sends its form. Says whether that was accepted."""
        self.send("GET", path)
        return self.send("POST", path, data=fields, allow_redirects=False).is_redirect


def answers(url: str) -> bool:
    try:
        return Client(url).send("GET", "", allow_redirects=False).status_code == 200
    except requests.RequestException:
        return False
