import pandas as pd
from hypothesis import strategies as st

OPTIONS = ["a", "b", "c"]


def answers_of(*items):
    """Each item is a string with one vote from each worker, or a space for none."""
    rows = [
        (item, worker, vote) for item, votes in enumerate(items) for worker, vote in enumerate(votes) if vote != " "
    ]
    return pd.DataFrame(rows, columns=["item", "worker", "label"])


def small_answers(workers=5, items=8):
    votes = st.text("abc ", min_size=1, max_size=workers).filter(str.strip)
    return st.lists(votes, min_size=1, max_size=items).map(lambda each: answers_of(*each))
