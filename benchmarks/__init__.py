"""Speed and memory, each beside its baseline in the same run. `make benchmarks` runs them all."""
