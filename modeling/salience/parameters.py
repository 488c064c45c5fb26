"""The trained parameters of a network, as a model's folder holds them. Frozen ones stay with the encoder."""

from collections.abc import Mapping

import numpy as np
import torch


def trained_parameters(network: torch.nn.Module) -> dict[str, np.ndarray]:
    return {
        name: parameter.detach().cpu().contiguous().numpy()
        for name, parameter in network.named_parameters()
        if parameter.requires_grad
    }


@torch.no_grad()
def restore_parameters(network: torch.nn.Module, tensors: Mapping[str, np.ndarray]) -> None:
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            parameter.copy_(torch.tensor(tensors[name]))
    network.eval()
