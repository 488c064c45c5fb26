"""A fuller account of where each head looks than `probe.attention_between` gives, for the default model."""

import torch

# A compound ends in its head noun, in Chinese as in English.
HEAD_TOKENS = 2
SMALLEST_SHARE = 1e-4


def attention_details(heads: torch.Tensor, subject: torch.Tensor, object_: torch.Tensor) -> torch.Tensor:
    """`heads` is (batch, heads, query, key), and the spans are (batch, tokens) masks."""
    concepts = subject | object_
    opening = torch.zeros_like(concepts)
    opening[:, 0] = True
    between = (concepts.cumsum(dim=1) > 0) & (remaining(concepts) > 0) & ~concepts
    regions = torch.stack([opening, subject, between, object_, ~(opening | concepts | between)], dim=1).float()
    sources = regions / regions.sum(dim=2, keepdim=True).clamp(min=1)
    flows = torch.einsum("buq,bhqk,bvk->buvh", sources, heads, regions).sqrt()

    subject_head, object_head = (span & (remaining(span) <= HEAD_TOKENS) for span in (subject, object_))
    forth, back = (subject, object_), (object_, subject)
    logarithms = (heads + SMALLEST_SHARE).log()
    narrowed = [(subject_head, object_), (object_, subject_head), (subject, object_head), (object_head, subject)]
    details = [
        *((heads * pairs(*way)).amax(dim=(2, 3)).sqrt() for way in (forth, back)),
        *(total(logarithms, *way) / pairs(*way).sum(dim=(2, 3)).clamp(min=1) for way in (forth, back)),
        *((total(heads, *way) / way[0].sum(dim=1, keepdim=True).clamp(min=1)).sqrt() for way in narrowed),
    ]
    return torch.cat([flows.flatten(1), *details], dim=1)


def remaining(span: torch.Tensor) -> torch.Tensor:
    """How many of the span's tokens stand at or after each position."""
    return span.flip(1).cumsum(dim=1).flip(1)


def pairs(source: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
    return (source[:, :, None] & target[:, None, :])[:, None]


def total(values: torch.Tensor, source: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
    return (values * pairs(source, target)).sum(dim=(2, 3))
