"""The parts of `timings.py`: input files, the timed steps, the interfaces and the meter."""
