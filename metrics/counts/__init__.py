"""The stored counts that every figure is summed from. A save marks its document; a job or a reader counts it."""
