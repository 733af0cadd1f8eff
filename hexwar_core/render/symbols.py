"""The symbol for each type of unit: the standard ones in their box, and some figures."""

from hexwar_core.render.svg import element, scaled

# Each is drawn within 16 by 10 around the origin.
_BOX = "M-8 -5H8V5H-8Z"
_CROSS = "M-8 -5L8 5M-8 5L8 -5"
_OVAL = "M-3 -2.6h6a2.6 2.6 0 0 1 0 5.2h-6a2.6 2.6 0 0 1 0 -5.2"
_SLASH = "M-8 5L8 -5"
_DOT = "M-1.3 0a1.3 1.3 0 1 0 2.6 0a1.3 1.3 0 1 0 -2.6 0M-0.5 0h1M0 -0.5v1"
_WHEEL = "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0 -6 0M-3 0h6M0 -3v6"
_BOXED = {
    "infantry": _CROSS,
    "motorised": f"{_CROSS}M0 -5V5",
    "mechanised": _CROSS + _OVAL,
    "motorcycle": f"{_CROSS}M-3 3.4h6",
    "machine_gun": f"{_CROSS}M-6.8 -5V5M-7.4 -5V5",
    "parachute": f"{_CROSS}M-3 4q1.5 -2 3 0q1.5 -2 3 0",
    "mountain": f"{_CROSS}M-2 5L0 2L2 5M-1 5L0 3.4L1 5",
    "guerrilla": "M2.6 -1.8a3 3 0 1 0 0.4 2.2H0.4",
    "armour": _OVAL,
    "recon": _OVAL + _SLASH,
    "cavalry": _SLASH,
    "artillery": _DOT,
    "horse_artillery": _DOT + _SLASH,
    "railway_gun": f"{_DOT}M-5 3.2h3M2 3.2h3",
    "infantry_gun": _CROSS + _DOT,
    "anti_tank": "M-8 5L0 -5L8 5",
    "flak": "M-8 5Q0 -6 8 5",
    "engineer": "M-4 2V-2H4V2M0 -2V2",
    "transport": _WHEEL,
    "supply": "M-8 2H8",
    "hq": "M-8 -2H8M-8 -3H8M-8 -4H8",
}
_SILHOUETTES = {
    "leader": "M0 -5.6L1.5 -1.7H5.6L2.3 0.9L3.5 5L0 2.5L-3.5 5L-2.3 0.9L-5.6 -1.7H-1.5Z",
    "aircraft": "M-1 -5.4h2V-3.4H9V-0.6H1L0.6 3H3.4V5H-3.4V3H-0.6L-1 -0.6H-9V-3.4H-1Z",
    "ship": "M-11 1H-5V-1.4H-3V-5H-1V-1.4H1V-4H3V-1.4H5V1H11L8 4.6H-9Z",
}
_HORSE = (
    "M-8 0Q-8 -2 -5 -2H3L5.5 -6.5L6.5 -8L7.3 -6.6L10.5 -3.2L9.5 -2.2L7 -3.3L6 1Q5.5 3.2 3 3.2"
    "H-5Q-8 3.2 -8 0ZM-2.6 -2L-2.2 -7H0.2L0.6 -2ZM-2.2 -9a1.2 1.2 0 1 0 2.4 0a1.2 1.2 0 1 0 -2.4 0",
    "M-6.5 2L-8.5 5.5L-8 9M-4.5 3L-4 6L-5 9M3 3L3.5 9M5 2L8 4.5L7.5 7.5M-8 -1Q-11 -1 -10.5 4",
)
_MAN = (
    "M-1.6 -8a1.6 1.6 0 1 0 3.2 0a1.6 1.6 0 1 0 -3.2 0M-2 -5H2L2.8 3H-2.8Z",
    "M-1.5 3L-3.5 9M1.5 3L3.5 9",
)
_WHEELS = "M-11 5.5a3 3 0 1 0 6 0a3 3 0 1 0 -6 0M5 5.5a3 3 0 1 0 6 0a3 3 0 1 0 -6 0"
# Each is a solid shape and some lines, within 34 by 20 around the origin.
_FIGURES = {
    "lancer": (_HORSE[0], _HORSE[1] + "M-8 -3L10 -11"),
    "horse_archer": (_HORSE[0], _HORSE[1] + "M-5 -11Q-10 -8 -6 -4M-1 -6L-8 -8"),
    "spearman": (_MAN[0] + "M-8 -4H-3.5V1L-5.7 5L-8 1Z", _MAN[1] + "M7 9V-10M1 -3L7 -2"),
    "archer": (_MAN[0], _MAN[1] + "M6 -9Q12 -3 6 3M1 -3H11"),
    "rifleman": (_MAN[0], _MAN[1] + "M-3 -2L11 -6"),
    "battle_tank": (
        "M-16 1H15L17 4L13 8H-13L-17 4ZM-12 1L-10 -2H-6L-5 -7H4L7 -2H11L13 1Z",
        "M4 -5H18",
    ),
    "scout_car": (_WHEELS + "M-14 2V-2L-7 -3L-5 -7H2L4 -3L14 0V2Z", "M2 -5.5H11"),
    "truck": (_WHEELS + "M-15 2V-7H3V2ZM5 2V-5H9L11 -1H15V2Z", ""),
    "gun": (
        "M-4 4a4 4 0 1 0 8 0a4 4 0 1 0 -8 0M2 0L0 -7H1L4 0Z",
        "M-5 -1L17 -5M-5 0L5 -2M0 3L-16 8",
    ),
}
_SYNONYMS = {
    "armor": "armour", "tank": "armour", "armoured_car": "recon", "armored_car": "recon",
    "motorized": "motorised", "mechanized": "mechanised", "weapons": "machine_gun",
    "airborne": "parachute", "anti_aircraft": "flak", "headquarters": "hq", "wagon": "supply",
    "partisan": "guerrilla", "bomber": "aircraft", "fighter": "aircraft", "fleet": "ship",
    "riverine": "ship",
}  # fmt: skip


def symbol(type: str, ink: str) -> str:
    """An empty box for a type that has no symbol."""
    type = _SYNONYMS.get(type, type)
    if type in _FIGURES:
        solid, lines = _FIGURES[type]
        pen = {"stroke": ink, "stroke_width": 1.4, "stroke_linejoin": "round"}
        drawn = element("path", d=solid, fill=ink, **pen)
        return scaled(drawn + element("path", d=lines, fill="none", **pen), 0.58)
    if type in _SILHOUETTES:
        return element("path", d=_SILHOUETTES[type], fill=ink)
    if type == "dummy":
        return element("path", d=_BOX, fill="none", stroke=ink, stroke_dasharray="2 1.5")
    shape = _BOX + _BOXED.get(type, "")
    return element("path", d=shape, fill="#ffffff", fill_opacity=0.18, stroke=ink)
