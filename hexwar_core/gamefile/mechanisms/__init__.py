"""The optional stock rules that a game file names, such as `[movement.stop]`."""
