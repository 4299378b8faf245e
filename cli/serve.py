"""`wordjudge serve`."""

import logging
import sys
from contextlib import closing
from typing import Annotated

import typer

from cli.options import DescribeModel, DescribeUrl, Model, open_describer
from cli.output import print_note, worded
from judge.errors import note_message
from judge.messages import Message
from judge.service.http import limits

Host = Annotated[
    str,
    typer.Option(envvar="WORDJUDGE_HOST", help="Address to listen on. Any but loopback needs an API key."),
]
Port = Annotated[int, typer.Option(min=0, max=65535, envvar="WORDJUDGE_PORT", help="0 picks a free port.")]
Decks = Annotated[
    list[str] | None,
    typer.Option("--deck", help="Also serve this folder of pictures, or its short name. Can be repeated."),
]
Origins = Annotated[
    list[str] | None,
    typer.Option(
        "--cors-origin",
        metavar="ORIGIN",
        envvar="WORDJUDGE_CORS_ORIGINS",
        help="Let pages from this origin call the API. Can be repeated.",
    ),
]
RateLimit = Annotated[
    int | None,
    typer.Option(
        min=0,
        envvar="WORDJUDGE_RATE_LIMIT",
        help="Requests a minute for each key and address; 0 for no limit.",
        show_default=f"{limits.REQUESTS_A_MINUTE}, or {limits.LOOPBACK_REQUESTS_A_MINUTE} from this computer",
    ),
]
Queue = Annotated[
    int, typer.Option(min=1, envvar="WORDJUDGE_QUEUE", help="Requests in progress at once; more get 503.")
]


def serve(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    decks: Decks = None,
    origins: Origins = None,
    rate_limit: RateLimit = None,
    queue: Queue = limits.QUEUE,
    model: Model = None,
    describe_url: DescribeUrl = None,
    describe_model: DescribeModel = None,
) -> None:
    """Run the referee as a web service, with the game for browsers."""
    from judge import LocalJudge
    from judge.service.app import create_app
    from judge.service.http.server import listen, make_server, url_of
    from judge.service.settings import Settings
    from judge.service.web.pages import play_link
    from judge.store import open_database

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    allowed = [origin.strip().rstrip("/").lower() for given in origins or () for origin in given.split(",")]
    describer = open_describer(describe_url, describe_model) if describe_url else None
    with listen(host, port) as listener, closing(open_database()) as database:
        keys, shown_key = _keys(listener.getsockname()[0], describes=describer is not None)
        settings = Settings(
            keys, tuple(filter(None, allowed)), tuple(decks or ()), rate_limit, queue, describer=describer
        )
        judge = LocalJudge(model, notify=print_note)
        judge.check()
        app = create_app(settings, database, judge)
        for opened in app.state.service.library.shared.values():
            for note in opened.deck.notes:
                print_note(f"{opened.deck.name}: {worded(note_message(note))}")
        if describer:
            print_note(Message("deck.describer_on", address=describer.address, model=describer.model))
        print_note(Message("service.serving", url=url_of(listener)))
        link = play_link(settings.public_url or url_of(listener), shown_key)
        print_note(Message("service.play_at", link=link))
        make_server(app).run([listener])


def _keys(address: str, *, describes: bool) -> tuple[dict[str, str], str]:
    """The keys with their owners, and the one that may be shown, if any."""
    from judge.service.http.keys import configured_keys, kept_key, key_file
    from judge.service.settings import is_loopback
    from judge.store import HOUSEHOLD

    keys = configured_keys()
    if keys or (is_loopback(address) and not describes):
        return keys, next(iter(keys)) if len(keys) == 1 and sys.stderr.isatty() else ""
    is_new = not key_file().exists()
    key = kept_key()
    print_note(
        Message("deck.describer_needs_key" if is_loopback(address) else "service.key_needed", file=key_file())
    )
    # Not repeated into logs at every start.
    shown = key if is_new or sys.stderr.isatty() else ""
    if shown:
        print_note(Message("service.key", key=key))
    return {key: HOUSEHOLD}, shown
