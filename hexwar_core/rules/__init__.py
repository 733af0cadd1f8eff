"""The rules that games share: a procedure for each slot, and the pieces that games are made of."""
