"""The parts of format-check that only some repositories, or only a finding, need."""
