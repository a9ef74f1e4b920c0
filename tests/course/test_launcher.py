import numpy as np
import pytest
from scipy.integrate import solve_ivp, trapezoid

from course.data import launcher


@pytest.mark.parametrize("angle", [15, 41.5, 63.9, 85])
def test_shots_land_where_scipy_says(angle):
    def motion(t, state):
        velocity = state[2:]
        drag = launcher.DRAG * np.hypot(*velocity) * velocity
        return [*velocity, -drag[0], -drag[1] - launcher.GRAVITY]

    tilt = np.radians(angle)
    start = [0, 0, launcher.SPEED * np.cos(tilt), launcher.SPEED * np.sin(tilt)]
    solution = solve_ivp(motion, (0, 5), start, events=lambda t, state: state[1], rtol=1e-9)
    landed = launcher.fire(np.full(20_000, angle), np.random.default_rng(0))
    assert landed.mean() == pytest.approx(solution.y_events[0][-1, 0], abs=0.02)
    assert landed.std() == pytest.approx(launcher.DRIFT * solution.t_events[0][-1], rel=0.02)


@pytest.mark.parametrize("distance", [5, 16, 20, 26])
def test_the_exact_posterior_has_area_one(distance):
    angles = np.linspace(0, 90, 9001)
    area = trapezoid(launcher.exact_posterior(angles, distance), angles)
    assert area == pytest.approx(1, abs=0.03)
