"""The explainer: one impact, as the physics solved it, a stage at a time."""
