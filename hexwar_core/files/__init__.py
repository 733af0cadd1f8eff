"""Writing files safely, and what else depends on the operating system."""
