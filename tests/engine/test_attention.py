import numpy as np
import pytest
from scipy.special import softmax

from nndgui.engine.deep.attention import attend


@pytest.mark.parametrize("causal", [False, True])
def test_attention_is_the_usual_row_form_transposed(causal):
    rng = np.random.default_rng(0)
    x, (wq, wk, wv) = rng.normal(size=(5, 2)), rng.normal(size=(3, 2, 2))
    scores = 3 * (x @ wq.T) @ (x @ wk.T).T / np.sqrt(2)
    weights = softmax(scores - 1e9 * causal * np.triu(np.ones((5, 5)), 1), axis=1)
    assert pytest.approx(weights @ x @ wv.T) == attend(x.T, wq, wk, wv, 3, causal).outputs.T


def test_huge_scores_give_a_hard_lookup():
    assert attend(np.eye(2), *[np.eye(2)] * 3, 1e9, False).weights.tolist() == [[1, 0], [0, 1]]
