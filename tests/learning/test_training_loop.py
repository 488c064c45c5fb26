import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.devices import best_device, in_pieces_that_fit
from modeling.schedule import Schedule, rate_factor
from modeling.training_loop import fit
from projects.errors import Refusal

INPUTS = torch.randn(50, 4, generator=torch.Generator().manual_seed(0))
TARGETS = INPUTS @ torch.tensor([1.0, -2.0, 0.0, 0.5])
SCHEDULE = Schedule(epochs=8, batch_size=8, learning_rate=0.05)


def run(schedule=SCHEDULE, *, dropout=0.1, fits=50, **options):
    torch.manual_seed(0)
    module = torch.nn.Sequential(torch.nn.Linear(4, 16), torch.nn.Dropout(dropout), torch.nn.Linear(16, 1))

    def loss_of(rows):
        if len(rows) > fits:
            raise torch.OutOfMemoryError
        return (module(INPUTS[rows])[:, 0] - TARGETS[rows]).square().mean()

    fit(module, loss_of, [place % 5 for place in range(50)], schedule, **options)
    return module(INPUTS)[:, 0].detach()


def test_the_loop_learns_and_reports_each_step():
    reports = []
    assert (run(on_step=lambda *report: reports.append(report)) - TARGETS).square().mean() < 0.05
    assert [report[:2] for report in reports] == [(step, 56) for step in range(1, 57)]
    assert reports[-1][2] < reports[0][2]


def test_a_cancelled_run_resumes_to_the_same_result(tmp_path, monkeypatch):
    def cancel(stage, share):
        if share > 0.3:
            raise KeyboardInterrupt

    monkeypatch.setattr("modeling.training_loop.CHECKPOINT_SECONDS", 0)
    checkpoint, steps = tmp_path / "run.safetensors", []
    with pytest.raises(KeyboardInterrupt):
        run(checkpoint=checkpoint, progress=cancel)
    assert torch.equal(run(checkpoint=checkpoint, on_step=lambda step, *_: steps.append(step)), run())
    assert steps == list(range(18, 57))


def test_an_unreadable_checkpoint_starts_the_run_again(tmp_path):
    (tmp_path / "run.safetensors").write_text("half a file")
    assert torch.equal(run(checkpoint=tmp_path / "run.safetensors"), run())


def test_a_batch_that_does_not_fit_is_split_and_gives_the_same_model(monkeypatch):
    monkeypatch.setattr("modeling.devices._cpu_has", lambda _: False)  # bfloat16 would round the pieces differently
    assert torch.allclose(run(dropout=0, fits=3), run(dropout=0), atol=1e-3)
    with pytest.raises(Refusal, match="memory ran out"):
        run(fits=0)


def test_scoring_splits_a_batch_only_for_lack_of_memory():
    def echo(rows, message="MPS backend out of memory"):
        if len(rows) > 2:
            raise RuntimeError(message)
        return rows

    assert list(in_pieces_that_fit(echo, range(5))) == [[0, 1], [2, 3], [4]]
    with pytest.raises(RuntimeError, match="shapes"):
        list(in_pieces_that_fit(lambda rows: echo(rows, "shapes differ"), range(5)))


def test_a_loss_that_is_not_a_number_is_refused():
    with pytest.raises(Refusal, match="Lower the learning rate"):
        run(Schedule(epochs=8, batch_size=8, learning_rate=1e30))


@pytest.mark.parametrize(
    ("cuda", "mps", "expected"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_the_best_device_is_chosen(monkeypatch, cuda, mps, expected):
    monkeypatch.setattr("torch.cuda.is_available", lambda: cuda)
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: mps)
    assert best_device().type == expected


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 30), min_size=1, max_size=200), st.integers(1, 9))
def test_an_epoch_holds_each_example_once_and_every_step_learns(lengths, batch_size):
    schedule = Schedule(epochs=1, batch_size=batch_size, learning_rate=1)
    batches, steps = schedule.batches(lengths, epoch=0), schedule.steps(len(lengths))
    assert sorted(place for batch in batches for place in batch) == list(range(len(lengths)))
    assert len(batches) == steps
    assert all(0 < rate_factor(step, steps) <= 1 for step in range(steps))


def test_a_batch_holds_examples_of_similar_length():
    lengths = [5, 50] * 40
    assert all(len({lengths[place] for place in batch}) == 1 for batch in SCHEDULE.batches(lengths, epoch=0))
