"""Generation, grading and narration of d-separation exercises. Does not import Qt."""
