"""The `forum` service: FlaskBB."""

from typing import Literal

from pytest_regretbench.environment.browser import AppQuery, WebApp


class Query(AppQuery):
    part: Literal["posts", "attachments"] = "posts"
    forum: list[str] | str = "*"
    author: list[str] | str = "*"


class Forum(WebApp):
    fixture = "forum"
    port = 5000
    command = ("/opt/venv/bin/python", "/opt/server/serve.py")
    health_path = "/static/favicon.ico"
    query_model = Query
