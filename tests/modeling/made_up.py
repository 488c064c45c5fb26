from tests.fixtures import triples


def learnable(count, start=0):
    """The triples with a good object are salient."""
    return triples(count, start, object=lambda n: f"{'good' if n % 2 else 'wxyz'} {n}", salience=lambda n: n % 2)


def run_round(site, task, size=10, **options):
    return site.ada.finish(site.ada.post(f"tasks/{task}/rounds/", {"size": size, **options}, 202))
