import click

from bsee.embedded.address import DEFAULT_HOST, DEFAULT_PORT, Address


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=DEFAULT_PORT, show_default=True, metavar="PORT")
@click.option("--host", default=DEFAULT_HOST, show_default=True, help="0.0.0.0 lets other machines in.")
@click.option("--workers", type=click.IntRange(1, 16), help="Web processes.  [default: one for each core, at most 8]")
@click.option("--web-only", is_flag=True, help="Leave the jobs to `bsee worker`.")
def command(port: int, host: str, workers: int | None, web_only: bool) -> None:
    """Start the database, the web server and the workers. The data lives in BSEE_HOME."""
    from bsee.embedded.supervisor import serve

    serve(Address(host.strip("[]"), port), workers, web_only=web_only)
