"""Pure logic: records, extraction, judging, guards and the fold. No I/O and no clock."""
