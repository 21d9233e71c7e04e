"""What the benchmarks share. They need Linux."""
