from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Put the backup FILE into an empty BSEE_HOME, and bring it up to this version."""
    from bsee.embedded import site
    from bsee.embedded.supervisor import only_server

    with only_server(), site.opened(migrate=False):
        from bsee.backups.restoring import restore

        manifest = restore(file)
        site.migrate_schema()
    click.echo(f"Restored the site as it was at {manifest['made_at']}.", err=True)
