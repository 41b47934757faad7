"""The rules, one module to an area. Each runs interpreted, and compiled inside the simulator."""
