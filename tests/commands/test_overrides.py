import hydra
import pytest
from omegaconf import OmegaConf

from baselines.config.hydra_calls import apply, own_hydra
from baselines.config.overrides import parse
from baselines.core.errors import UserError

DEFAULTS = {"seed": 0, "name": "run-${seed}", "files": ["a"], "model": {"size": 1, "parts": {"top": None}}}


@pytest.mark.parametrize(
    "typed",
    [
        "seed=1 seed=2",
        "name=${model.size} model.size=1e-3",
        "files=[b,'c,d'] model.parts.top={x:1}",
        "model.parts={top:2} files=null",
        "+model.new.depth=3 ++seed=4 +other=[1]",
        "~model.size ~model.parts",
        "++hydra.run.dir=elsewhere name=${now:%Y}",
    ],
)
def test_overrides_are_applied_as_hydra_applies_them(typed, tmp_path):
    overrides = parse(typed.split())
    with own_hydra(tmp_path) as store:
        store.store("settings", DEFAULTS)
        theirs = hydra.compose("settings", [override.for_hydra() for override in overrides])
    assert apply(DEFAULTS, overrides) == OmegaConf.to_container(theirs, resolve=True)


@pytest.mark.parametrize("typed", ["model.parts={other:1}", "name=${nothing}"])
def test_a_key_that_does_not_exist_is_refused(typed):
    with pytest.raises(UserError, match="Bad setting"):
        apply(DEFAULTS, parse([typed]))
