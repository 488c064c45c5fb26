import click

from bsee.embedded import address


@click.command()
@click.argument("name")
def command(name: str) -> None:
    """Print a one-time sign-in link for the lead NAME, who is created if needed.

    This is also how a forgotten password is reset.
    """
    from bsee.embedded import site

    with site.opened():
        from projects.accounts import lead_sign_in_path

        click.echo(address.public_url() + lead_sign_in_path(name))
