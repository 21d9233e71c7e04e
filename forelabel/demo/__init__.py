"""What `forelabel demo` serves: two sample projects, worked on by simulated people."""
