"""Named, frozen copies of the gold, with their data sheets and files."""
