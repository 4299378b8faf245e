"""`wordjudge serve` and `wordjudge link`."""

import logging
import sys
from contextlib import closing
from typing import Annotated
from urllib.parse import urlsplit

import typer

from cli.desktop import is_attended, show_page
from cli.options import DescribeModel, DescribeUrl, Model, open_describer
from cli.output import print_note, worded
from judge.errors import BadInputError, WordJudgeError, note_message
from judge.messages import Message
from judge.service.http import limits
from judge.service.http.keys import Keyring, configured_keys, key_file

Host = Annotated[
    str,
    typer.Option(
        envvar="WORDJUDGE_HOST",
        help="Address to listen on; 0.0.0.0 lets other computers in from the start, as the page's "
        '"Let phones in" does. They need a key or token.',
    ),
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
        help="Let pages from this origin call the API. Repeat it, or use commas.",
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
    int,
    typer.Option(
        min=1,
        envvar="WORDJUDGE_QUEUE",
        help="Requests in progress at once, each on its own thread; more get 503.",
    ),
]
NoBrowser = Annotated[
    bool,
    typer.Option("--no-browser", envvar="WORDJUDGE_NO_BROWSER", help="Do not open the browser at a desktop."),
]
Teach = Annotated[bool, typer.Option("--teach", help="Open the browser on the page for teachers.")]


def serve(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    no_browser: NoBrowser = False,
    teach: Teach = False,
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
    from judge.service.http.network import listen, url_of
    from judge.service.http.server import make_server
    from judge.service.settings import Settings
    from judge.store import open_database

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    allowed = [origin.strip().rstrip("/").lower() for given in origins or () for origin in given.split(",")]
    describer = open_describer(describe_url, describe_model) if describe_url else None
    with listen(host, port) as listener, closing(open_database()) as database:
        keys = configured_keys()
        settings = Settings(
            keys, tuple(filter(None, allowed)), tuple(decks or ()), rate_limit, queue, describer=describer
        )
        judge = LocalJudge(model, notify=print_note)
        judge.check()
        app = create_app(settings, database, judge)
        for opened in app.state.service.decks.shared.values():
            for note in opened.deck.notes:
                print_note(f"{opened.deck.name}: {worded(note_message(note))}")
        if describer:
            print_note(Message("deck.describer_on", address=describer.address, model=describer.model))
        print_note(Message("service.serving", url=url_of(listener)))
        site = settings.public_url or url_of(listener)
        _show_links(app.state.keyring, site)
        if not no_browser and is_attended():
            _open_browser(app.state.keyring, site, "teach=" if teach else "")
        make_server(app).run([listener])


def link(
    port: Annotated[
        int, typer.Option(min=1, max=65535, envvar="WORDJUDGE_PORT", help="The service's.")
    ] = 8000,
    phone: Annotated[bool, typer.Option("--phone", help="With a QR code, once phones are let in.")] = False,
) -> None:
    """Print the link that unlocks a browser for teachers. Keep it to yourself."""
    import segno

    from judge.service.http.site import network_address
    from judge.service.settings import Settings
    from judge.service.web.pages import play_link

    keyring = Keyring(configured_keys())
    if keyring.not_kept:
        raise WordJudgeError(keyring.not_kept)
    if not keyring.link_key:
        raise BadInputError(Message("service.link_of_several_keys"))
    public_url = Settings().public_url
    host = network_address() if phone else "127.0.0.1"
    if not (public_url or host):
        raise BadInputError(Message("network.none"))
    address = play_link(public_url or f"http://{host}:{port}", keyring.link_key)
    if phone:
        segno.make_qr(address).terminal(compact=True)
    print(address)


def _show_links(keyring: Keyring, site: str) -> None:
    """Print the link now, and whenever locking a browser ends it. Only a terminal gets its key, no log."""
    from judge.service.web.pages import play_link

    def show(text: str) -> None:
        key = keyring.link_key if sys.stderr.isatty() else ""
        print_note(Message(text, link=play_link(site, key)))

    if keyring.not_kept:
        print_note(keyring.not_kept)
    elif keyring.is_households:
        print_note(Message("service.key_kept", file=key_file()))
    show("service.play_at")
    if sys.stderr.isatty():
        keyring.on_new_link = lambda: show("service.new_link")


def _open_browser(keyring: Keyring, site: str, screen: str) -> None:
    """A ticket works only on loopback. At any other address the page asks for the link that was printed."""
    from judge.service.settings import is_loopback
    from judge.service.web.pages import play_link

    page = play_link(site)
    unlocks = keyring.link_key and is_loopback(urlsplit(page).hostname or "")
    ticket = f"ticket={keyring.new_ticket()}" if unlocks else ""
    fragment = "&".join(filter(None, [ticket, screen]))
    show_page(f"{page}#{fragment}" if fragment else page)
