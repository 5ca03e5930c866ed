"""The model judge: a second opinion, whose accuracy `regretbench calibrate` measures."""
