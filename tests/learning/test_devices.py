import pytest
import torch

from modeling import devices

CPU = torch.device("cpu")


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="this torch has no oneDNN")
def test_the_wider_instructions_change_no_result_and_no_saved_name(monkeypatch):
    monkeypatch.setattr(devices, "_cpu_has", lambda _: True)
    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Linear(24, 40), torch.nn.Linear(40, 3, bias=False))
    values = torch.randn(5, 24, 7).mT
    plain, names = network(values), list(network.state_dict())
    devices.use_widest_instructions(network, CPU)
    assert all(isinstance(layer, devices.OneDnnLinear) for layer in network)
    with torch.inference_mode():
        torch.testing.assert_close(network(values), plain)
    assert network(values).requires_grad
    assert list(network.state_dict()) == names


@pytest.mark.parametrize("has_it", [False, True])
def test_a_cpu_trains_in_bfloat16_only_if_it_has_it_and_never_scores_in_it(monkeypatch, has_it):
    monkeypatch.setattr(devices, "_cpu_has", lambda _: has_it)
    for training in (False, True):
        with devices.mixed_precision(CPU, training=training):
            assert torch.is_autocast_enabled("cpu") == (has_it and training)
