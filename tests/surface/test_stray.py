import numpy as np
import pytest

from var_widget.surface import fit_surface

UNIT = (0, 1, 0, 1)


def points(seed, size=150):
    rng = np.random.default_rng(seed)
    x, y = rng.random((2, size))
    x[:2] = y[:2] = 0, 1
    return x, y, np.round(2 + 3 * x + rng.normal(0, 0.4, size))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kernel", ["wave", "gaussian"])
def test_the_stray_share_is_that_of_a_check_of_every_node_against_every_point(seed, kernel):
    x, y, values = points(seed)
    surface = fit_surface(x, y, values, kernel=kernel, smoothing=0.001)
    grid, opacity = surface.grid(40), surface.support(40)
    far = np.zeros(grid.shape)
    for row, column in np.ndindex(grid.shape):
        near = values[np.argsort(np.hypot(x - column / 39, y - row / 39))[:8]]
        slack = np.ptp(values) / 4
        far[row, column] = not near.min() - slack <= grid[row, column] <= near.max() + slack
    assert far.any()
    assert surface.stray(grid, opacity) == pytest.approx(np.average(far, weights=opacity))


@pytest.mark.parametrize("seed", range(5))
def test_stripes_stray_and_the_default_surface_does_not(seed):
    def stray(**settings):
        surface = fit_surface(*points(seed), **settings)
        return surface.stray(surface.grid(200, extent=UNIT), surface.support(64, extent=UNIT), extent=UNIT)

    assert stray(kernel="wave", smoothing=0) > 0.05
    assert stray() < 0.001


@pytest.mark.parametrize("values", [[3.0], [0.3, 0.1 + 0.2, 0.3]])
def test_a_level_surface_does_not_stray(values):
    surface = fit_surface(range(len(values)), range(len(values)), values)
    assert surface.stray(surface.grid(8), surface.support(8)) == 0
