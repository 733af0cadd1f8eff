"""Hexes, boards and the bit-mask kernel for reach and floods."""
