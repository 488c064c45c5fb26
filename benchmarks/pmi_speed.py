"""PMI-tuning beside the authors' way: four passes padded to 128 tokens, with the whole vocabulary at every position.

    python -m benchmarks.pmi_speed SPLITS

Both mask concepts whole and have the twelve prompts. Rates are triples for each CPU second, on one thread.
Ours scores faster the more triples share a concept, so it is given a whole split.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from transformers import AutoModelForMaskedLM, PreTrainedModel

from benchmarks.harness import finish
from modeling.salience.pmi.equations import factors_of
from modeling.salience.pmi.passes import Question
from modeling.salience.pmi.tuning import PmiTuning
from modeling.salience.prompts import embedded
from modeling.salience.scorer import Lesson
from modeling.salience.settings import Settings
from modeling.salience.training import prepare
from modeling.schedule import ignore_step
from modeling.split_files import read_labelled
from projects.progress import silent

PADDED_LENGTH = 128
PAPER_BATCH_SIZE = 8
TOLERANCE = 1e-4


def padded_scores(network: PreTrainedModel, ours: PmiTuning, questions: Sequence[Question]) -> torch.Tensor:
    tokens = torch.tensor([[*each.tokens, *[0] * (PADDED_LENGTH - len(each.tokens))] for each in questions])
    real, concept, associate = (
        torch.tensor([[place in span for place in range(PADDED_LENGTH)] for span in spans])
        for spans in zip(*((range(len(each.tokens)), each.concept, each.associate) for each in questions), strict=True)
    )
    prompts, both, likelihoods = ours.prompts(), concept | associate, []
    for read, hidden in ((associate, associate), (concept, concept), (associate, both), (concept, both)):
        masked = tokens.masked_fill(hidden, ours.encoder.tokenizer.mask_token_id)
        vectors = embedded(masked, network.get_input_embeddings(), prompts)
        logits = network(inputs_embeds=vectors, attention_mask=real.long()).logits
        each_token = logits[read].log_softmax(dim=1).gather(1, tokens[read][:, None])[:, 0]
        likelihoods.append(torch.zeros(len(questions)).index_add(0, read.nonzero()[:, 0], each_token))
    return factors_of(torch.stack(likelihoods, dim=1), ours.weight()).salience


def rate(triples: int, work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return triples / (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("splits", type=Path)
    parser.add_argument("--encoder", default="")
    parser.add_argument("--score", default="train", choices=["train", "dev"], help="The split that ours scores.")
    parser.add_argument("--steps", type=int, default=20, help="Training steps of ours.")
    parser.add_argument("--padded-batches", type=int, default=2, help="Batches of 8 that the padded way scores.")
    options = parser.parse_args()
    torch.set_num_threads(1)
    train, scored = (read_labelled(options.splits / f"{name}.jsonl") for name in ("train", options.score))
    setup = prepare(train, Settings("pmi", options.encoder, max_steps=options.steps), {}, Path(tempfile.gettempdir()))
    ours = PmiTuning(setup)
    if ours.device.type != "cpu":
        parser.error("This measures CPU time: hide the GPU from torch.")
    network = AutoModelForMaskedLM.from_pretrained(setup.encoder_files().folder).requires_grad_(False)
    questions = ours.questions(scored)
    batches = [questions[n * PAPER_BATCH_SIZE : (n + 1) * PAPER_BATCH_SIZE] for n in range(options.padded_batches)]

    def padded_step() -> None:
        labels = torch.tensor(scored["label"].to_numpy()[:PAPER_BATCH_SIZE])
        (padded_scores(network, ours, batches[0]) - labels).square().mean().backward()
        torch.optim.Adam(ours.parameters(), lr=1e-5).step()

    lesson = Lesson(train, None, silent, ignore_step, None)
    training = {
        "padded": rate(PAPER_BATCH_SIZE, padded_step),
        "ours": rate(options.steps * setup.schedule().batch_size, lambda: ours.learn(lesson)),
    }
    plain: list[torch.Tensor] = []
    fast: list[torch.Tensor] = []
    with torch.inference_mode():
        compared = PAPER_BATCH_SIZE * len(batches)
        scoring = {
            "padded": rate(compared, lambda: plain.extend(padded_scores(network, ours, each) for each in batches))
        }
    scoring["ours"] = rate(len(scored), lambda: fast.append(ours.factors(scored, silent).salience))

    difference = (torch.cat(plain) - fast[0][:compared]).abs().max().item()
    figures = {
        name: {
            **{way: round(value, 2) for way, value in rates.items()},
            "times": round(rates["ours"] / rates["padded"], 1),
        }
        for name, rates in (("scoring", scoring), ("training", training))
    }
    extent = {"triples_scored": len(scored), "passes_per_triple": round(len(ours.passes(questions)) / len(scored), 2)}
    finish({**figures, **extent, "largest_difference": difference}, {"the same scores": difference < TOLERANCE})


if __name__ == "__main__":
    main()
