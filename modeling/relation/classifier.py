"""Training, using and saving a relation classifier."""

import hashlib
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from modeling.devices import mixed_precision
from modeling.encoders.batching import run_batches, unpadded_batches
from modeling.encoders.files import EncoderFiles, describe, find_encoder, unusable
from modeling.encoders.language import encoder_for_language
from modeling.encoders.loading import load_encoder
from modeling.model_folders import opened_folder, save_folder
from modeling.relation.marking import Sentence
from modeling.relation.network import NEW_LAYER_RATES, MarkerNetwork
from modeling.relation.settings import ENCODERS, Settings
from modeling.salience.features import LOADING
from modeling.salience.parameters import restore_parameters, trained_parameters
from modeling.schedule import OnStep, ignore_step
from modeling.training_loop import fit
from projects.errors import gettext_noop
from projects.progress import Progress, portion, silent

READING = gettext_noop("Reading sentences")

HEADER = {"format": "bsee-relation-classifier", "format_version": 1}
TRIAL = Sentence("", "a", "", "b", "", subject_is_first=True)


@dataclass(frozen=True)
class RelationClassifier:
    network: MarkerNetwork
    relations: list[str]
    settings: Settings
    encoder_revision: str

    def probabilities(self, sentences: Sequence[Sentence], progress: Progress = silent) -> np.ndarray:
        """A row for each sentence, and a column for each of `relations`."""
        network, results, done = self.network, np.empty((len(sentences), len(self.relations))), 0
        sequences = [each.tokens() for each in network.read(sentences)] if sentences else []

        def run(rows: list[int]) -> np.ndarray:
            with mixed_precision(network.device):
                return network([sequences[row] for row in rows]).float().softmax(dim=1).cpu().numpy()

        batches = unpadded_batches([len(sequence) for sequence in sequences], network.device)
        with closing(run_batches(run, batches, network.device)) as finished:
            for rows, values in finished:
                results[rows], done = values, done + len(rows)
                progress(READING, done / len(sentences))
        return results

    def save(self, folder: Path) -> None:
        facts = {"relations": self.relations, "settings": asdict(self.settings), "revision": self.encoder_revision}
        save_folder(folder, HEADER | facts, trained_parameters(self.network))


def load_classifier(folder: Path) -> RelationClassifier:
    with opened_folder(folder, HEADER) as (facts, tensors):
        settings, relations, revision = Settings(**facts["settings"]), facts["relations"], facts["revision"]
        network = new_network(find_encoder(settings.encoder, revision), len(relations), settings.seed)
        restore_parameters(network, tensors)
    return RelationClassifier(network, relations, settings, revision)


def train_classifier(
    sentences: Sequence[Sentence],
    labels: Sequence[str],
    settings: Settings,
    *,
    progress: Progress = silent,
    on_step: OnStep = ignore_step,
    checkpoints: Path | None = None,
) -> RelationClassifier:
    """A run that was killed resumes when it is given the same data, settings and `checkpoints` folder."""
    name = settings.encoder or encoder_for_language((" ".join(each.pieces) for each in sentences), ENCODERS)
    files, relations = find_encoder(name, progress=portion(progress, 0, 0)), sorted(set(labels))
    progress(LOADING, 0)
    network = new_network(files, len(relations), settings.seed)
    schedule = settings.schedule(len(sentences), network.width)
    settings = replace(settings, encoder=files.name, **asdict(schedule))
    marked = network.read(sentences)
    targets = torch.tensor([relations.index(label) for label in labels], device=network.device)

    def loss_of(rows: list[int]) -> torch.Tensor:
        blanks = (torch.rand(len(rows), 2) < settings.blank_share).tolist()
        sequences = [marked[row].tokens(*blank) for row, blank in zip(rows, blanks, strict=True)]
        return cross_entropy(network(sequences).float(), targets[rows])

    run = hashlib.sha256(repr((settings, files.revision, list(sentences), list(labels))).encode()).hexdigest()[:24]
    checkpoint = checkpoints / f"{run}.safetensors" if checkpoints else None
    fit(
        network,
        loss_of,
        [len(each.tokens()) for each in marked],
        schedule,
        rate_multiples=NEW_LAYER_RATES,
        checkpoint=checkpoint,
        progress=progress,
        on_step=on_step,
    )
    if checkpoint:
        checkpoint.unlink(missing_ok=True)
    return RelationClassifier(network, relations, settings, files.revision)


def new_network(files: EncoderFiles, relations: int, seed: int) -> MarkerNetwork:
    encoder = load_encoder(files)
    torch.manual_seed(seed)
    try:
        network = MarkerNetwork(encoder, relations).eval()
        with torch.no_grad():
            network([each.tokens() for each in network.read([TRIAL])])
    except Exception as error:  # Any model loads, also one for images.
        raise unusable(files.name, describe(error)) from error
    return network
