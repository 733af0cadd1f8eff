"""Drawing maps and counters as SVG."""
