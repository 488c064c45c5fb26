import click


@click.command()
@click.option(
    "--queues",
    type=click.Choice(["all", "default", "gpu"]),
    default="all",
    show_default=True,
    help="`gpu` trains models, on a CPU too. `default` does the rest.",
)
@click.option("--check", is_flag=True, help="Start nothing. Fail unless a worker of this BSEE_HOME is running.")
def command(queues: str, check: bool) -> None:
    """Run workers for a site that is served elsewhere. Needs its DATABASE_URL, BSEE_FILES and CELERY_BROKER_URL."""
    from bsee.embedded import services

    if check:
        raise SystemExit(0 if services.is_any_running() else 1)
    from bsee.embedded.supervisor import work

    work(queues)
