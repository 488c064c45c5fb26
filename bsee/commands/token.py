import click


@click.command()
@click.argument("name")
def command(name: str) -> None:
    """Print a new API token for the lead NAME, who is created if needed."""
    from bsee.embedded import site

    with site.opened():
        from projects.accounts import lead_token

        click.echo(lead_token(name))
