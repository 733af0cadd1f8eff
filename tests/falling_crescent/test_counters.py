"""The reconstructed counters follow the method on the game's page."""

from fractions import Fraction
from math import ceil

import pytest

from .helpers import BRITISH_FIGHT, FED, crescent, fight, odds, stage

FULL, WORN, WEAK, SKELETON = Fraction(3, 2), 1, Fraction(2, 3), Fraction(1, 3)

ESTIMATES = [
    # Battalions, their condition, points for quality and equipment, and the counters.
    (4, FULL, 1, "19-Bde 21-Bde 28-Bde"),
    (4, FULL, 0, "7-Bde 8-Bde 9-Bde 161-Bde 162-Bde 163-Bde 29-Bde 30-Bde 31-Bde"),
    (4, FULL, -1, "179-Bde 180-Bde 181-Bde 158-Bde 159-Bde 160-Bde"),
    (4, WORN, 0, "232-Bde 233-Bde 234-Bde French-Inf 20-Indian"),
    (3, FULL, 0, "13-Cav 14-Cav 15-Cav 10-Cav 11-Cav 12-Cav 3-LH 4-LH 5-LH 1-LH 2-LH NZ-Mtd"),
    (3, FULL, 0, "XXI-Art-1 XXI-Art-2 XXI-Art-3 XXI-Art-4 XXI-Art-5 XX-Art-1 XX-Art-2 T1-1 T11-1"),
    (3, WORN, 2, "146-Regt"),
    (3, WORN, 0, "T7-1 T20-1 T19-1 T19-2 T16-1 T1-2 T11-2 T26-1 T53-1 T48-1 TArt-3"),
    (3, WEAK, 0, "T7-2 T20-2 T46-1 T16-2 T1-3 T11-3 T26-2 T26-3 T53-2 T53-3 T24-1 T24-2 T48-2"),
    (3, WEAK, 0, "T48-3 Composite-1 Composite-2 63-Regt Amman-1 Amman-2 Hauran-1 Res-2 Res-3"),
    (3, WEAK, 0, "Maan-1 Maan-2 TArt-1 TArt-2 TArt-4 TArt-5 TArt-6 TArt-7 Maan-Art"),
    (3, SKELETON, 0, "T46-2 T24-3 Amman-3 Hauran-2 Depot-1 Depot-2 Depot-3 Res-1"),
    (3, SKELETON, 0, "Maan-3 Maan-4 Maan-Ziza"),
    (2, WORN, 0, "Jewish West-Indies French-Cav RHA-1 RHA-2 RHA-3 RHA-4 Arab-Inf-2 Howeitat-1"),
    (2, WORN, 0, "Rualla-1 T3-Cav-1 T3-Cav-2 Caucasus Mule-Regt"),
    (1, WORN, 2, "701-Bn 702-Bn 703-Bn Railway-Gun"),
    (1, WORN, 1, "AC-1 AC-2 Sherifian GMG-1 GMG-2"),
    (1, WORN, 0, "MG-1 MG-2 MG-3 Eng-1 Eng-2 Yeo-Cav Lt-Car Egyptian Arab-MG-1 Arab-MG-2"),
    (1, WORN, 0, "Arab-Inf-1 Mtn-Bty Howeitat-2 Rualla-2 Hauraun-1 Hauraun-2 Irregulars-1"),
    (1, WORN, 0, "Irregulars-2 Irregulars-3 Bedouin-1 Bedouin-2 TMG-1 TMG-2 TMG-3 TMG-4 Maan-MG"),
    # Aircraft: a flight counts as one battalion, and a squadron as two.
    (2, WORN, 1, "1-AFC 144-Sqn"),
    (2, WORN, 0, "14-Sqn 111-Sqn 113-Sqn 142-Sqn 145-Sqn Deraa-Flight"),
    (1, WORN, 1, "Handley-Page"),
    (1, WORN, 0, "X-Flight Jenin-Flight Affule-Flight Reyak-Flight"),
]
RATED_APART = ("leader", "hq", "wagon", "ship", "dummy", "unknown")


def test_every_strength_follows_from_size_condition_quality_and_equipment():
    worked_out = {
        id: int(battalions * condition) + points
        for battalions, condition, points, ids in ESTIMATES
        for id in ids.split()
    }
    units = [unit for unit in crescent().units if unit.type not in RATED_APART]
    assert {unit.id: unit.values[-1] for unit in units} == worked_out


def test_a_reduced_side_has_half_the_strength_rounded_up():
    sides = [unit.values[1:] for unit in crescent().units if unit.steps == 2]
    assert sides and all(reduced == ceil(full / 2) for reduced, full in sides)


@pytest.mark.parametrize("reserve", ["Res-2", "Res-3"])
def test_no_reserve_of_damascus_outweighs_a_british_brigade(reserve):
    """The city was "virtually abandoned" (12.4)."""
    state = stage(f"19-Bde 3014, {reserve} 3013", BRITISH_FIGHT, options=FED)
    attack, defence, _ = odds(fight(state, "3013"))
    assert defence < attack == 7
