"""sample_texture, against sample_linear and the bound in docs/language/textures.md."""

import numpy as np
import pytest

RULES = ["nearest", "periodic", "reflect", "constant(0)", "dirichlet(1)"]


def sampling(rank):
    """Each component has another rule. The field changes, so a stale copy would show."""
    rules = "\n".join(f"boundary u({at}) = {rule}" for at, rule in enumerate(RULES))
    turns = "; ".join(f"u({at}) = fract(u({at}) + 0.3)" for at in range(len(RULES)))
    samples = "; ".join(
        f"by_{way}({at}) = sample_{form}(u, place)({at})"
        for way, form in [("texture", "texture"), ("hand", "linear")]
        for at in range(len(RULES))
    )
    return f"""
    field u, by_texture, by_hand : f32[{rank}]({len(RULES)})
    field place : f32[{rank}]({rank})
    {rules}
    kernel turn {{ {turns} }}
    kernel both {{ {samples} }}
    """


@pytest.mark.parametrize("shape", [(9, 21), (5, 1, 7)], ids=len)
def test_a_texture_keeps_to_the_stated_precision(run, shape):
    dice, rank = np.random.default_rng(4), len(shape)
    u = dice.random((*shape, len(RULES)), np.float32)
    place = np.float32(dice.uniform(-1.5, 2.5, (*shape, rank)) * shape)
    schedule = f"--schedule=lanes={2 if rank == 2 else 1},tile=1"
    got = run(sampling(rank), schedule, steps=41, out="by_texture by_hand", u=u, place=place)
    bound = rank * (1 / 256 + (np.abs(place).max() + max(shape)) / 2**22)
    np.testing.assert_allclose(got["by_texture"], got["by_hand"], 0, bound)
    np.testing.assert_array_equal(got["by_texture"][..., -1], got["by_hand"][..., -1])


def test_a_table_may_be_a_texture_and_any_coordinate_is_safe(run):
    text = """
    array table : f32[?]
    field x, y : f32[2]
    kernel look { y = sample_texture(table, x) }"""
    x = np.float32([[-1e30, 0, 0.5, 1.25], [2, 1e30, np.inf, np.nan]])
    y = run(text, out="y", x=x, table=np.float32([1, 3, 7]))["y"].ravel()
    np.testing.assert_array_equal(y[:6], [1, 1, 2, 4, 7, 7])
    assert all(np.isnan(each) or 1 <= each <= 7 for each in y[6:])


def test_there_is_a_texture_for_each_rule_that_one_knows(kernport, backend):
    source = kernport("emit", sampling(2), f"--backend={backend}").stdout
    declared = source.count("image2d_t") + source.count("TextureObject_t")
    assert declared == (0 if backend in ("cpu", "level_zero") else len(RULES) - 1)


@pytest.mark.parametrize(("kind", "place"), [("f64[1]", "0"), ("f32[4]", "0, 0, 0, 0")])
def test_other_fields_are_refused(mistake, kind, place):
    message = mistake(f"field u, v : {kind}; kernel k {{ v = sample_texture(u, {place}) }}")
    assert f"a texture holds f32 on up to 3 axes, but 'u' is {kind}; use sample_linear" in message
