from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Write the database, the stored files and the secret key to FILE. People can go on annotating meanwhile."""
    from bsee.embedded import site
    from projects.errors import Refusal

    if not file.parent.is_dir():
        raise Refusal("The folder {folder} does not exist.", folder=file.parent)
    with site.opened():
        from bsee import home
        from bsee.backups.writing import back_up
        from projects.models import User

        if not User.objects.exists():
            raise Refusal("The site in {home} has no data to back up. Is BSEE_HOME set?", home=home.home())
        manifest = back_up(file)
    rows = sum(table["rows"] for table in manifest["tables"].values())
    click.echo(f"Wrote {file}: {rows:,} rows and {manifest['files']:,} files.", err=True)
