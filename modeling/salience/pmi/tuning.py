"""PMI-tuning, from section 5 of Qu et al., "Commonsense Knowledge Salience Evaluation with a Benchmark Dataset in
E-commerce". Only the soft prompts and λ are trained.
"""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np
import pandas as pd
import torch
from torch import nn

from annotation.phrasing import phrasing_for
from modeling.calibration import UNCALIBRATED, fit_calibration
from modeling.encoders.batching import SCORING, run_batches, unpadded_batches
from modeling.encoders.loading import load_masked_language_model
from modeling.salience.features import LOADING
from modeling.salience.parameters import restore_parameters, trained_parameters
from modeling.salience.pmi.equations import Factors, factors_of, pairwise_loss, squared_error
from modeling.salience.pmi.language_model import LanguageModel
from modeling.salience.pmi.passes import LIKELIHOODS, Pass, Question, passes_for
from modeling.salience.prompts import PromptEncoder, layouts_of
from modeling.salience.scorer import LABEL_COLUMNS, LOG_ODDS, Lesson, Setup, Stored
from modeling.training_loop import fit
from projects.progress import Progress, portion

LOSSES = {"mse": squared_error, "pairwise": pairwise_loss}
# Enough triples to put the scores roughly on the scale of log odds. Dev does the rest.
SCALE_SAMPLE = 64
TRAINING_SHARE = 0.98


class PmiTuning(nn.Module):
    def __init__(self, setup: Setup) -> None:
        super().__init__()
        self.setup, self.settings = setup, setup.settings
        self.encoder = load_masked_language_model(setup.encoder_files())
        self.language_model, self.device = LanguageModel(self.encoder), self.encoder.network.device
        torch.manual_seed(self.settings.seed)
        width = self.encoder.network.get_input_embeddings().embedding_dim
        self.prompt_encoder = PromptEncoder(width) if self.settings.epochs else None
        self.lambda_logit = nn.Parameter(torch.zeros(1))
        self.scale = UNCALIBRATED
        self.to(self.device)

    def weight(self) -> torch.Tensor:
        """λ, which starts at a half."""
        if self.settings.fixed_lambda is None:
            return self.lambda_logit.sigmoid()
        return torch.full_like(self.lambda_logit, self.settings.fixed_lambda)

    def prompts(self) -> torch.Tensor | None:
        return None if self.prompt_encoder is None else self.prompt_encoder()

    def questions(self, triples: pd.DataFrame) -> list[Question]:
        phrasings = self.setup.phrasings
        layouts = layouts_of(triples, phrasings, self.encoder, prompts=self.prompt_encoder is not None)
        return [
            Question(layout.tokens, layout.subject, layout.object)
            if phrasing_for(predicate, phrasings).concept_side == "subject"
            else Question(layout.tokens, layout.object, layout.subject)
            for layout, predicate in zip(layouts, triples["predicate"], strict=True)
        ]

    def passes(self, questions: Sequence[Question]) -> list[Pass]:
        return passes_for(questions, self.encoder.tokenizer.mask_token_id, str(self.settings.masking))

    def forward(self, questions: Sequence[Question]) -> Factors:
        totals, log_probabilities = self.language_model.read(self.passes(questions), self.prompts())
        sums = log_probabilities.new_zeros(len(questions) * LIKELIHOODS).index_add(0, totals, log_probabilities)
        return factors_of(sums.view(-1, LIKELIHOODS), self.weight())

    def learn(self, lesson: Lesson) -> None:
        questions, loss = self.questions(lesson.train), LOSSES[str(self.settings.loss)]
        labels = torch.tensor(lesson.train.reindex(columns=LABEL_COLUMNS).to_numpy(np.float32), device=self.device)
        fit(
            self,
            lambda rows: loss(self([questions[row] for row in rows]), Factors(*labels[rows].unbind(dim=1))),
            # The pairwise loss compares only within a batch, so its batches must mix all lengths and concepts.
            [0] * len(questions) if loss is pairwise_loss else sharing_order(questions),
            self.setup.schedule(),
            checkpoint=lesson.checkpoint,
            progress=lesson.progress,
            on_step=lesson.on_step,
        )

    @torch.no_grad()
    def factors(self, triples: pd.DataFrame, progress: Progress) -> Factors:
        """In full precision on every device: the scores are small differences of large sums."""
        passes, prompts = self.passes(self.questions(triples)), self.prompts()
        sums, done = torch.zeros(len(triples) * LIKELIHOODS, device=self.device), 0
        batches = unpadded_batches([len(tokens) for tokens, _ in passes], self.device)

        def read(rows: list[int]) -> tuple[torch.Tensor, torch.Tensor]:
            return self.language_model.read([passes[row] for row in rows], prompts)

        with closing(run_batches(read, batches, self.device)) as results:
            for rows, (totals, log_probabilities) in results:
                sums.index_add_(0, totals, log_probabilities)
                done += len(rows)
                progress(SCORING, done / len(passes))
        return factors_of(sums.view(-1, LIKELIHOODS), self.weight())

    def outputs(self, triples: pd.DataFrame, progress: Progress) -> dict[str, np.ndarray]:
        pmi, sufficiency, necessity = (factor.cpu().numpy().astype(float) for factor in self.factors(triples, progress))
        slope, offset = self.scale
        return {LOG_ODDS: slope * pmi + offset, "pmi": pmi, "sufficiency": sufficiency, "necessity": necessity}

    def stored(self) -> Stored:
        return Stored(trained_parameters(self), {"scale": self.scale, "lambda": self.weight().item()})


def sharing_order(questions: Sequence[Question]) -> list[int]:
    """Ranks by length, and then so that triples with a pass in common meet in a batch."""
    keys = [(len(tokens), concept, [tokens[place] for place in concept]) for tokens, concept, _ in questions]
    return np.argsort(sorted(range(len(keys)), key=keys.__getitem__)).tolist()


def train(setup: Setup, lesson: Lesson) -> PmiTuning:
    lesson.progress(LOADING, 0)
    model = PmiTuning(setup)
    if setup.settings.epochs:
        model.learn(replace(lesson, progress=portion(lesson.progress, 0, TRAINING_SHARE)))
    sample = lesson.train.sample(min(SCALE_SAMPLE, len(lesson.train)), random_state=setup.settings.seed)
    pmi = model.outputs(sample, portion(lesson.progress, TRAINING_SHARE, 1))["pmi"]
    mean, spread = float(pmi.mean()), float(pmi.std()) or 1.0
    slope, offset = fit_calibration((pmi - mean) / spread, sample["label"].to_numpy(dtype=int))
    model.scale = (slope / spread, offset - slope * mean / spread)
    return model


def restore(setup: Setup, stored: Stored) -> PmiTuning:
    model = PmiTuning(setup)
    restore_parameters(model, stored.tensors)
    slope, offset = stored.facts["scale"]
    model.scale = (slope, offset)
    return model
