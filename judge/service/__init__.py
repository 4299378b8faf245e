"""The referee over HTTP: `app.create_app` is the service, `client` talks to it.

To add routes, write a module in `routes/` and list its router in `app.py`. A route takes what it needs
with the dependencies in `context`, raises a `WordJudgeError`, and hands anything that may
block to `service.workers`. It needs a key, which is demanded before the body is read, unless it is
listed in `http/access.py`.
"""
