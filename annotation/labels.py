"""Each item's label: a lead's decision, else the votes once they are all in, else what was imported."""

import pandas as pd

from annotation.aggregation.majority import majority
from annotation.frames import item_frame, judgment_frame, label_frame
from annotation.models import Label, Task

AGGREGATED = "aggregated"


def labelled_items(task: Task) -> pd.DataFrame:
    """`item_frame` with a column for each question (missing where undecided), `source`, `votes` and `disputed`."""
    items, judgments, target = item_frame(task), judgment_frame(task), task.spec.target
    polls = {each.key: majority(judgments["item"], judgments[each.key], each) for each in task.questions}
    items["votes"] = polls[target]["votes"].reindex(items.index, fill_value=0)
    items["finished"] = items["votes"] >= items["wanted"].where(items["wanted"] > 0, task.overlap)
    voted = pd.DataFrame({key: poll["label"] for key, poll in polls.items()}).reindex(items.index)

    labels = pd.DataFrame(None, index=items.index, columns=list(polls), dtype=object)
    items["source"] = None
    for source, layer in (
        (Label.Source.IMPORTED.value, label_frame(task, Label.Source.IMPORTED)),
        (AGGREGATED, voted[items["finished"]]),
        (Label.Source.ADJUDICATED.value, label_frame(task, Label.Source.ADJUDICATED)),
    ):
        layer = layer.reindex(items.index).astype(object)
        labels = layer.where(layer.notna(), labels)
        items.loc[layer[target].notna(), "source"] = source
    unanimous = polls[target]["unanimous"].reindex(items.index, fill_value=True)
    items["disputed"] = items["finished"] & ~unanimous & (items["source"] != Label.Source.ADJUDICATED)
    return items.join(labels)
